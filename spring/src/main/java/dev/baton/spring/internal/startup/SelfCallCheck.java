package dev.baton.spring.internal.startup;

import static org.springframework.util.Assert.isTrue;

import dev.baton.spring.internal.advice.AnnotatedMethod;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.lang.annotation.Annotation;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.asm.ClassReader;
import org.springframework.asm.ClassVisitor;
import org.springframework.asm.Handle;
import org.springframework.asm.MethodVisitor;
import org.springframework.asm.Opcodes;
import org.springframework.asm.SpringAsmInfo;
import org.springframework.asm.Type;
import org.springframework.util.ClassUtils;
import org.springframework.util.ReflectionUtils;

/**
 * Finds a bean's calls to its own annotated method, which bypass the proxy and so would run unprotected. A call is only reported if its receiver must be
 * {@code this}, because the calling method has no other instance of the class.
 */
final class SelfCallCheck extends ClassVisitor {
    /** A generic supertype knows the method by its erased parameters. */
    private final Set<Signature> locked;

    private final String owner;
    private final Type ownType;
    /** Methods that run under an equal annotation are protected already, and overridden defaults never run. */
    private final Set<Signature> holders;

    private final List<Signature> callers = new ArrayList<>();
    private final Set<Signature> lambdas = new HashSet<>();
    /** For each method that is used as a function, a method that does so. A lambda has only one. */
    private final Map<Signature, Signature> writtenIn = new HashMap<>();

    private record Signature(String name, String descriptor) {
        static Signature of(Method method) {
            return new Signature(method.getName(), Type.getMethodDescriptor(method));
        }
    }

    private SelfCallCheck(AnnotatedMethod annotated, Class<? extends Annotation> annotation, Class<?> caller) {
        super(SpringAsmInfo.ASM_VERSION);
        this.locked = Stream.of(ReflectionUtils.getAllDeclaredMethods(caller), caller.getMethods())
                .flatMap(Arrays::stream)
                .filter(method -> method.getName().equals(annotated.method().getName())
                        && annotated.equals(AnnotatedMethod.of(annotated.beanClass(), method)))
                .map(Signature::of)
                .collect(Collectors.toSet());
        this.owner = Type.getInternalName(caller);
        this.ownType = Type.getType(caller);
        this.holders = Arrays.stream(caller.getDeclaredMethods())
                .filter(method ->
                        Objects.equals(AnnotatedMethod.of(caller, method).find(annotation), annotated.find(annotation))
                                || (method.isDefault()
                                        && !method.equals(AnnotatedMethod.of(annotated.beanClass(), method)
                                                .method())))
                .map(Signature::of)
                .collect(Collectors.toSet());
    }

    static void check(AnnotatedMethod annotated, Class<? extends Annotation> annotation) {
        for (Class<?> type = annotated.beanClass(); type != null && type != Object.class; type = type.getSuperclass()) {
            scan(type, new SelfCallCheck(annotated, annotation, type));
        }
        // The JDK's default methods, such as Predicate.negate, are inherited with any functional interface, and are
        // rarely called.
        Arrays.stream(annotated.beanClass().getMethods())
                .filter(Method::isDefault)
                .map(Method::getDeclaringClass)
                .distinct()
                .filter(type -> !type.getName().startsWith("java."))
                .forEach(type -> scan(type, new SelfCallCheck(annotated, annotation, type)));
    }

    private static void scan(Class<?> type, SelfCallCheck visitor) {
        // Generated classes, and those of a native image, have no class file to read.
        try (InputStream file = type.getResourceAsStream(ClassUtils.getClassFileName(type))) {
            if (file != null) {
                new ClassReader(file).accept(visitor, ClassReader.SKIP_DEBUG);
            }
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
    }

    @Override
    public @Nullable MethodVisitor visitMethod(
            int access, String name, String descriptor, @Nullable String signature, String @Nullable [] exceptions) {
        Signature method = new Signature(name, descriptor);
        if ((access & Opcodes.ACC_SYNTHETIC) != 0) {
            lambdas.add(method);
        }
        boolean skipped = (access & (Opcodes.ACC_BRIDGE | Opcodes.ACC_STATIC)) != 0;
        return skipped ? null : new Caller(method);
    }

    @Override
    public void visitEnd() {
        for (Signature caller : callers) {
            Signature written = caller;
            while (lambdas.contains(written) && writtenIn.containsKey(written)) {
                written = writtenIn.get(written);
            }
            isTrue(
                    holders.contains(written),
                    written.name() + " calls it on 'this', which bypasses the proxy, so the annotation has no effect."
                            + " Move it to another bean, or call it through an injected reference to this bean");
        }
    }

    private final class Caller extends MethodVisitor {
        private final Signature caller;
        private boolean callsLocked;
        private boolean hasOtherInstance;

        Caller(Signature caller) {
            super(SpringAsmInfo.ASM_VERSION);
            this.caller = caller;
            this.hasOtherInstance = caller.descriptor().contains(ownType.getDescriptor());
        }

        @Override
        public void visitMethodInsn(int opcode, String type, String name, String descriptor, boolean onInterface) {
            callsLocked |= (opcode == Opcodes.INVOKEVIRTUAL || opcode == Opcodes.INVOKEINTERFACE)
                    && type.equals(owner)
                    && locked.contains(new Signature(name, descriptor));
            hasOtherInstance |= descriptor.endsWith(ownType.getDescriptor());
        }

        @Override
        public void visitInvokeDynamicInsn(String name, String descriptor, Handle bootstrap, Object... arguments) {
            for (Object argument : arguments) {
                if (argument instanceof Handle target && target.getOwner().equals(owner)) {
                    Signature function = new Signature(target.getName(), target.getDesc());
                    writtenIn.put(function, caller);
                    // A method reference that is bound to a receiver, as in this::sell.
                    callsLocked |= locked.contains(function) && descriptor.startsWith("(" + ownType.getDescriptor());
                }
            }
        }

        @Override
        public void visitFieldInsn(int opcode, String type, String name, String descriptor) {
            hasOtherInstance |= descriptor.contains(ownType.getDescriptor());
        }

        @Override
        public void visitTypeInsn(int opcode, String type) {
            hasOtherInstance |= type.equals(owner);
        }

        @Override
        public void visitEnd() {
            if (callsLocked && !hasOtherInstance) {
                callers.add(caller);
            }
        }
    }
}
