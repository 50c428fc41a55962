package dev.baton.spring.internal.startup;

import static org.springframework.util.Assert.isTrue;

import dev.baton.spring.internal.advice.AnnotatedMethod;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.lang.reflect.Proxy;
import java.util.Arrays;
import java.util.stream.Stream;
import org.springframework.aop.support.AopUtils;
import org.springframework.beans.factory.DisposableBean;
import org.springframework.beans.factory.InitializingBean;
import org.springframework.beans.factory.config.BeanDefinition;
import org.springframework.core.annotation.MergedAnnotations;

/** The conditions under which a proxy sees a method's calls. Where one fails, the method would run unprotected. */
final class ProxyCheck {
    private static final String LIFE_CYCLE_METHOD =
            "Spring calls a life-cycle method directly, and not through the proxy. Use the injected Baton, or an event listener";

    private ProxyCheck() {}

    static void checkDeclaration(AnnotatedMethod annotated) {
        if (Proxy.isProxyClass(annotated.beanClass())) {
            return; // All its methods are final, but Spring can proxy its interfaces.
        }
        Method method = annotated.method();
        int modifiers = method.getModifiers();
        int closed = modifiers & (Modifier.PRIVATE | Modifier.STATIC | Modifier.FINAL);
        isTrue(closed == 0, "a proxy cannot intercept a " + Modifier.toString(closed) + " method");
        isTrue(
                !Modifier.isFinal(annotated.beanClass().getModifiers()),
                "a proxy cannot intercept the methods of a final class");
        isTrue(
                Modifier.isPublic(modifiers)
                        || Modifier.isProtected(modifiers)
                        || method.getDeclaringClass()
                                .getPackageName()
                                .equals(annotated.beanClass().getPackageName()),
                "a proxy cannot intercept a package-private method that is inherited from another package");
        isTrue(!isLifeCycleCallback(annotated), LIFE_CYCLE_METHOD);
    }

    private static boolean isLifeCycleCallback(AnnotatedMethod annotated) {
        MergedAnnotations annotations = MergedAnnotations.from(annotated.method());
        return annotations.isPresent("jakarta.annotation.PostConstruct")
                || annotations.isPresent("jakarta.annotation.PreDestroy")
                || Stream.of(InitializingBean.class, DisposableBean.class)
                        .filter(type -> type.isAssignableFrom(annotated.beanClass()))
                        .anyMatch(annotated::implementsMethodOf);
    }

    static void checkDefinition(BeanDefinition definition, AnnotatedMethod annotated) {
        String name = annotated.method().getName();
        boolean named = name.equals(definition.getInitMethodName()) || name.equals(definition.getDestroyMethodName());
        isTrue(!named || annotated.method().getParameterCount() > 0, LIFE_CYCLE_METHOD);
    }

    static void checkProxy(Object bean, String beanName, AnnotatedMethod annotated) {
        isTrue(
                AopUtils.isAopProxy(bean),
                "the bean " + beanName + " has no proxy. It was registered as a finished object, or created too early,"
                        + " such as for a BeanPostProcessor");
        isTrue(
                !AopUtils.isJdkDynamicProxy(bean)
                        || Arrays.stream(bean.getClass().getInterfaces()).anyMatch(annotated::implementsMethodOf),
                "the bean " + beanName + " is proxied by its interfaces, and none of them has this method");
    }
}
