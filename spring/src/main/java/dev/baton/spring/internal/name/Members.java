package dev.baton.spring.internal.name;

import static org.springframework.core.ResolvableType.NONE;

import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.springframework.core.ResolvableType;
import org.springframework.util.ClassUtils;
import org.springframework.util.StringUtils;

/** The types of the public members that SpEL would find on a declared type. */
final class Members {
    private Members() {}

    static ResolvableType property(ResolvableType owner, String name) {
        if (isOpen(owner) || owner.isArray() || owner.toClass() == Optional.class) {
            return NONE;
        }
        String capital = StringUtils.capitalize(name);
        for (String getter : List.of("get" + capital, "get" + name, "is" + capital, name)) {
            List<Method> found = methods(owner, getter, 0);
            if (!found.isEmpty()) {
                return resultOf(found, owner);
            }
        }
        for (Field field : owner.toClass().getFields()) {
            if (field.getName().equals(name)) {
                return ResolvableType.forField(field, owner);
            }
        }
        throw new IllegalArgumentException(owner.toClass().getSimpleName() + " has no public property " + name);
    }

    static ResolvableType method(ResolvableType owner, String name, int arguments) {
        if (isOpen(owner)) {
            return NONE;
        }
        List<Method> found = methods(owner, name, arguments);
        if (found.isEmpty() && owner.toClass() != Optional.class) {
            throw new IllegalArgumentException(owner.toClass().getSimpleName() + " has no public method " + name
                    + " that takes " + arguments + (arguments == 1 ? " argument" : " arguments"));
        }
        return resultOf(found, owner);
    }

    private static boolean isOpen(ResolvableType type) {
        return type.toClass() == Object.class;
    }

    private static List<Method> methods(ResolvableType owner, String name, int arguments) {
        Class<?> type = ClassUtils.resolvePrimitiveIfNecessary(owner.toClass());
        return Stream.of(type.isInterface() ? List.of(type, Object.class) : List.of(type))
                .flatMap(List::stream)
                .flatMap(each -> Arrays.stream(each.getMethods()))
                .filter(method -> method.getName().equals(name))
                .filter(method -> method.isVarArgs()
                        ? arguments >= method.getParameterCount() - 1
                        : arguments == method.getParameterCount())
                .toList();
    }

    /** Overloads and generic methods leave the type to the call. */
    private static ResolvableType resultOf(List<Method> candidates, ResolvableType owner) {
        if (candidates.size() != 1 || candidates.get(0).getTypeParameters().length > 0) {
            return NONE;
        }
        Method method = candidates.get(0);
        return ResolvableType.forType(method.getGenericReturnType(), owner.as(method.getDeclaringClass()));
    }
}
