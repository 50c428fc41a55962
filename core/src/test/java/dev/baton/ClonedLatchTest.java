package dev.baton;

import static org.assertj.core.api.Assertions.assertThat;

import dev.baton.internal.engine.Engine;
import java.lang.reflect.Field;
import java.util.UUID;
import org.junit.jupiter.api.Test;

/** Processes that were cloned from one snapshot share their client id. */
class ClonedLatchTest {

    @Test
    void everyCountDownOfTwoClonesCounts() throws ReflectiveOperationException {
        String uri = "mem:" + UUID.randomUUID();
        try (Baton first = cloneAt(uri);
                Baton second = cloneAt(uri);
                Baton other = Baton.connect(uri)) {
            other.latch("x", 10).countDown();
            for (int i = 0; i < 3; i++) {
                first.latch("x", 10).countDown();
                second.latch("x", 10).countDown();
            }

            assertThat(other.latch("x", 10).count()).isEqualTo(3);
        }
    }

    private static Baton cloneAt(String uri) throws ReflectiveOperationException {
        Baton baton = Baton.connect(uri);
        Object engine = field(baton, "engine").get(baton);
        Object identity = ((Engine) engine).identity();
        field(identity, "clientId").set(identity, "0123456789abcdef");
        return baton;
    }

    private static Field field(Object owner, String name) throws NoSuchFieldException {
        Field field = owner.getClass().getDeclaredField(name);
        field.setAccessible(true);
        return field;
    }
}
