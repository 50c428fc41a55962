package dev.baton.spring.internal.startup;

import static org.springframework.util.Assert.isTrue;

import dev.baton.Baton;
import dev.baton.spring.Cooldown;
import dev.baton.spring.RunOnce;
import dev.baton.spring.WithLock;
import dev.baton.spring.internal.advice.AnnotatedMethod;
import dev.baton.spring.internal.advice.MethodCache;
import dev.baton.spring.internal.cooldown.CooldownMethod;
import dev.baton.spring.internal.job.ScheduledJob;
import dev.baton.spring.internal.lock.LockedMethod;
import dev.baton.support.Names;
import java.lang.annotation.Annotation;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.springframework.aop.scope.ScopedProxyUtils;
import org.springframework.aop.support.AopUtils;
import org.springframework.beans.factory.SmartInitializingSingleton;
import org.springframework.beans.factory.config.BeanDefinition;
import org.springframework.beans.factory.config.BeanFactoryPostProcessor;
import org.springframework.beans.factory.config.BeanPostProcessor;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.core.annotation.AnnotatedElementUtils;
import org.springframework.core.annotation.AnnotationUtils;
import org.springframework.util.Assert;
import org.springframework.util.ClassUtils;
import org.springframework.util.ReflectionUtils;

/** Stops the start-up if an annotation would have no effect, or a wrong one. */
public final class StartupCheck implements BeanFactoryPostProcessor, SmartInitializingSingleton {
    private static final List<Class<? extends Annotation>> ANNOTATIONS =
            List.of(WithLock.class, RunOnce.class, Cooldown.class);

    private record Use(AnnotatedMethod method, Class<? extends Annotation> type) {
        void verify(Runnable check) {
            try {
                check.run();
            } catch (IllegalArgumentException | UnsupportedOperationException problem) {
                throw method.misuse(type, problem);
            }
        }
    }

    private final Map<Class<?>, List<Use>> checked = new ConcurrentHashMap<>();
    private final Set<String> created = ConcurrentHashMap.newKeySet();
    private final MethodCache<WithLock, LockedMethod> locks;
    private final MethodCache<RunOnce, ScheduledJob> scheduledJobs;
    private final MethodCache<Cooldown, CooldownMethod> cooldowns;
    private final ConfigurableListableBeanFactory beans;

    public StartupCheck(
            MethodCache<WithLock, LockedMethod> locks,
            MethodCache<RunOnce, ScheduledJob> scheduledJobs,
            MethodCache<Cooldown, CooldownMethod> cooldowns,
            ConfigurableListableBeanFactory beans) {
        this.locks = locks;
        this.scheduledJobs = scheduledJobs;
        this.cooldowns = cooldowns;
        this.beans = beans;
    }

    /**
     * Adds a post-processor in front of all others, so that it also sees the beans that are created for them. A bean is
     * checked before Spring makes its proxy, because Spring's own errors do not name the method.
     */
    @Override
    public void postProcessBeanFactory(ConfigurableListableBeanFactory factory) {
        factory.addBeanPostProcessor(new BeanPostProcessor() {
            @Override
            public Object postProcessBeforeInitialization(Object bean, String beanName) {
                for (Use use : usesIn(bean.getClass())) {
                    created.add(beanName);
                    if (beans.containsBeanDefinition(beanName)) {
                        BeanDefinition definition = beans.getMergedBeanDefinition(beanName);
                        use.verify(() -> ProxyCheck.checkDefinition(definition, use.method()));
                    }
                }
                return bean;
            }
        });
    }

    /** Checks the beans that have not been created yet, and runs the checks that need the Baton or other beans. */
    @Override
    public void afterSingletonsInstantiated() {
        Map<String, String> jobs = new HashMap<>();
        for (String name : beans.getBeanNamesForType(Object.class, true, false)) {
            Object bean = beans.isFactoryBean(name) ? null : beans.getSingleton(name);
            if (ScopedProxyUtils.isScopedTarget(name) || (bean != null && isReplacedByMock(name))) {
                continue;
            }
            for (Use use : usesIn(bean == null ? declaredType(name) : AopUtils.getTargetClass(bean))) {
                use.verify(() -> {
                    if (bean != null) {
                        ProxyCheck.checkProxy(bean, name, use.method());
                    }
                    if (use.type() == WithLock.class) {
                        prepareLock(use.method());
                    } else if (use.type() == RunOnce.class) {
                        prepareJob(name, use.method(), jobs);
                    } else {
                        cooldowns
                                .get(use.method().beanClass(), use.method().method())
                                .checkStoreSupport(beans.getBean(Baton.class));
                    }
                });
            }
        }
    }

    /** A test's mock replaces a defined bean, which is then never created. */
    private boolean isReplacedByMock(String name) {
        return beans.containsBeanDefinition(name) && !created.contains(name);
    }

    private Class<?> declaredType(String name) {
        return Objects.requireNonNullElse(beans.getType(name, false), Object.class);
    }

    private void prepareLock(AnnotatedMethod method) {
        LockedMethod plan = locks.get(method.beanClass(), method.method());
        plan.prepare(beans);
    }

    private void prepareJob(String beanName, AnnotatedMethod method, Map<String, String> jobs) {
        String job = scheduledJobs.get(method.beanClass(), method.method()).name();
        beans.getBean(Baton.class).job(job); // This sends no request. It throws if the store has no jobs.
        String other = jobs.put(job, beanName + "." + method.method().getName());
        isTrue(
                other == null,
                other + " has the same job name, " + Names.quote(job)
                        + ", so only one of the two would run at each tick. Give each its own name");
    }

    private List<Use> usesIn(Class<?> type) {
        Class<?> beanClass = ClassUtils.getUserClass(type);
        List<Use> uses = checked.get(beanClass);
        if (uses == null) {
            uses = AnnotationUtils.isCandidateClass(beanClass, WithLock.class) ? find(beanClass) : List.of();
            uses.forEach(use -> use.verify(() -> check(use)));
            checked.put(beanClass, uses);
        }
        return uses;
    }

    private static List<Use> find(Class<?> beanClass) {
        for (Class<? extends Annotation> type : ANNOTATIONS) {
            Assert.state(
                    !AnnotatedElementUtils.hasAnnotation(beanClass, type),
                    () -> "An annotation of the class " + beanClass.getName() + " carries @" + type.getSimpleName()
                            + ", which works only on methods");
        }
        return Arrays.stream(ReflectionUtils.getUniqueDeclaredMethods(beanClass, ReflectionUtils.USER_DECLARED_METHODS))
                .map(method -> AnnotatedMethod.of(beanClass, method))
                .distinct()
                .flatMap(method -> ANNOTATIONS.stream()
                        .filter(type -> method.find(type) != null)
                        .map(type -> new Use(method, type)))
                .toList();
    }

    private void check(Use use) {
        AnnotatedMethod method = use.method();
        isTrue(
                method.count(use.type()) == 1,
                "it is on the method more than once, through other annotations, and only one would count");
        ProxyCheck.checkDeclaration(method);
        SelfCallCheck.check(method, use.type());
        if (use.type() == RunOnce.class) {
            scheduledJobs.get(method.beanClass(), method.method());
        } else if (use.type() == Cooldown.class) {
            cooldowns.get(method.beanClass(), method.method());
        } else {
            locks.get(method.beanClass(), method.method());
        }
    }
}
