package dev.baton.spring.internal.startup;

import static org.springframework.util.Assert.isTrue;

import dev.baton.Baton;
import dev.baton.spring.RunOnce;
import dev.baton.spring.WithLock;
import dev.baton.spring.internal.advice.AnnotatedMethod;
import dev.baton.spring.internal.advice.MethodCache;
import dev.baton.spring.internal.job.ScheduledJob;
import dev.baton.spring.internal.lock.LockedMethod;
import dev.baton.spring.internal.transaction.FenceSetup;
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

/** Fails the start-up over any annotation that would not do what it says. */
public final class StartupCheck implements BeanFactoryPostProcessor, SmartInitializingSingleton {
    private static final List<Class<? extends Annotation>> ANNOTATIONS = List.of(WithLock.class, RunOnce.class);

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
    private final ConfigurableListableBeanFactory beans;

    public StartupCheck(
            MethodCache<WithLock, LockedMethod> locks,
            MethodCache<RunOnce, ScheduledJob> scheduledJobs,
            ConfigurableListableBeanFactory beans) {
        this.locks = locks;
        this.scheduledJobs = scheduledJobs;
        this.beans = beans;
    }

    /**
     * Joins ahead of all other post-processors, so as to see the beans that are created for them too. Each bean is checked
     * before its proxy is made, whose own complaints name no method.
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

    /** Covers the beans that have not been created yet, and what takes other beans to see. */
    @Override
    public void afterSingletonsInstantiated() {
        Map<String, String> jobs = new HashMap<>();
        for (String name : beans.getBeanNamesForType(Object.class, true, false)) {
            Object bean = beans.isFactoryBean(name) ? null : beans.getSingleton(name);
            if (ScopedProxyUtils.isScopedTarget(name) || (bean != null && isStandIn(name))) {
                continue;
            }
            for (Use use : usesIn(bean == null ? declaredType(name) : AopUtils.getTargetClass(bean))) {
                use.verify(() -> {
                    if (bean != null) {
                        ProxyCheck.checkProxy(bean, name, use.method());
                    }
                    if (use.type() == WithLock.class) {
                        prepareLock(use.method());
                    } else {
                        prepareJob(name, use.method(), jobs);
                    }
                });
            }
        }
    }

    /** A test's mock is put in the place of a defined bean, which is then never created. */
    private boolean isStandIn(String name) {
        return beans.containsBeanDefinition(name) && !created.contains(name);
    }

    private Class<?> declaredType(String name) {
        return Objects.requireNonNullElse(beans.getType(name, false), Object.class);
    }

    private void prepareLock(AnnotatedMethod method) {
        LockedMethod plan = locks.get(method.beanClass(), method.method());
        plan.checkStoreSupport(beans.getBean(Baton.class));
        if (plan.fenced) {
            FenceSetup.createTable(beans);
        }
    }

    private void prepareJob(String beanName, AnnotatedMethod method, Map<String, String> jobs) {
        String job = scheduledJobs.get(method.beanClass(), method.method()).name();
        beans.getBean(Baton.class).job(job); // Asks nothing of the store, but is refused by one that has no jobs.
        String other = jobs.put(job, beanName + "." + method.method().getName());
        isTrue(other == null, "it would take turns with " + other + ", whose job is also named " + Names.quote(job));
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
        isTrue(method.count(use.type()) == 1, "several of its annotations carry it, and only one would count");
        ProxyCheck.checkDeclaration(method);
        SelfCallCheck.check(method, use.type());
        if (use.type() == RunOnce.class) {
            scheduledJobs.get(method.beanClass(), method.method());
        } else if (locks.get(method.beanClass(), method.method()).fenced) {
            FenceSetup.check(method);
        }
    }
}
