package dev.baton.spring.internal.name;

import java.lang.reflect.Method;
import java.util.Collection;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.springframework.util.ClassUtils;

/** Turns a value into part of a name, provided that its text is the same in all processes. */
public final class NameText {
    private static final ClassValue<Boolean> HAS_TEXT = new ClassValue<>() {
        @Override
        protected Boolean computeValue(Class<?> type) {
            Method toString = ClassUtils.getMethodIfAvailable(type, "toString"); // A native image may hide it.
            return toString == null || toString.getDeclaringClass() != Object.class;
        }
    };

    private NameText() {}

    public static String of(@Nullable Object value) {
        if (value instanceof String text) {
            return text;
        }
        if (value == null) {
            throw nullPart();
        }
        if (value instanceof Optional<?> optional) {
            return of(optional.orElse(null));
        }
        if (value instanceof Enum<?> constant) {
            return constant.name();
        }
        if (isSeveral(value.getClass())) {
            throw new IllegalArgumentException("a collection or array cannot be part of one name."
                    + " For a lock on each element, write #ids.!['prefix:' + #this]");
        }
        requireOwnText(value);
        return value.toString();
    }

    /** Refuses a value whose text is its address. An array passes, because a call may spread it into its elements. */
    static void requireOwnText(Object value) {
        if (!value.getClass().isArray() && !HAS_TEXT.get(value.getClass())) {
            throw new IllegalArgumentException(value.getClass().getName()
                    + " has no toString() of its own, so each process would get a different name. Use its id");
        }
    }

    /** A {@code Path} is iterable too, but is one value. */
    static boolean isSeveral(Class<?> type) {
        return type.isArray() || Collection.class.isAssignableFrom(type);
    }

    static IllegalArgumentException nullPart() {
        return new IllegalArgumentException(
                "a part of the name is null. Where that is expected, write (#part ?: 'none')");
    }
}
