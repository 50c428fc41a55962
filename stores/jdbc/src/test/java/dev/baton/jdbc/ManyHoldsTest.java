package dev.baton.jdbc;

import static dev.baton.jdbc.Waits.LONGEST_WAIT;
import static dev.baton.jdbc.Waits.joinAll;
import static org.assertj.core.api.Assertions.assertThat;

import dev.baton.Baton;
import dev.baton.Hold;
import dev.baton.testkit.Poll;
import dev.baton.testservers.sql.PostgresServer;
import java.lang.management.ManagementFactory;
import java.time.Duration;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Isolated;

/** Runs alone, because it measures the heap. */
@Isolated
class ManyHoldsTest {

    @Test
    void tenThousandHoldsLastThreeLeasesOnLittleHeapAndAFewThreads() {
        try (PostgresServer server = PostgresServer.start();
                Sandbox db = Sandbox.on(server)) {
            Duration lease = Duration.ofSeconds(6);
            Baton baton = db.connect(db.builder().lease(lease));
            long heapBefore = usedHeap();

            List<Hold> holds = joinAll(IntStream.range(0, 10_000)
                    .mapToObj(i -> baton.lock("name" + i).acquireAsync(LONGEST_WAIT))
                    .toList());

            assertThat(Poll.within(lease.multipliedBy(3), () -> !holds.stream().allMatch(Hold::isValid)))
                    .as("a hold was lost")
                    .isFalse();
            long bytesEach = (usedHeap() - heapBefore) / holds.size();
            System.out.println("Heap for each hold: " + bytesEach + " bytes");
            assertThat(bytesEach).isLessThan(2048);
            assertThat(Thread.getAllStackTraces().keySet())
                    .filteredOn(thread -> thread.getName().startsWith("baton-"))
                    .hasSizeLessThan(50);
        }
    }

    private static long usedHeap() {
        System.gc();
        return ManagementFactory.getMemoryMXBean().getHeapMemoryUsage().getUsed();
    }
}
