package dev.baton.examples;

import static org.assertj.core.api.Assertions.assertThat;

import dev.baton.Baton;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

@Timeout(60)
class LocksTest {
    @AutoClose
    private final Baton baton = Baton.connect("mem:" + UUID.randomUUID());

    private final List<String> log = new CopyOnWriteArrayList<>();
    private final Locks examples = new Locks(baton, line -> log.add(line.replaceAll("\\d+", "N")));

    @Test
    void theExamplesRunAndLeaveNothingHeld() throws Exception {
        examples.lock();
        examples.asJavaLock();
        assertThat(examples.async().get()).isEqualTo("sold");

        assertThat(log).containsExactly("selling with token N", "selling", "selling with token N");
        assertThat(baton.inspector().locks("")).isEmpty();
    }
}
