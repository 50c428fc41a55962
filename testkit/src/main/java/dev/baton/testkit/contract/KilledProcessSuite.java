package dev.baton.testkit.contract;

import static dev.baton.testkit.contract.Await.LEASE;
import static dev.baton.testkit.contract.Await.RECOVERY_LIMIT;
import static dev.baton.testkit.contract.Await.join;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import dev.baton.testkit.Child;
import dev.baton.testkit.ChildJvm;
import java.time.Duration;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;

/** A child process uses every primitive at once. It keeps its holds while it lives, and others get them after kill -9. */
interface KilledProcessSuite {

    default List<Role> roles() {
        return List.of(Role.values());
    }

    @TestFactory
    @Order(-1)
    @Execution(ExecutionMode.CONCURRENT)
    default Stream<DynamicTest> anotherProcessTakesOverFromAKilledOneWithinTheRecoveryLimit(Fixture test)
            throws InterruptedException {
        Stream<String> arguments =
                Stream.concat(Stream.of(test.uri, test.name), roles().stream().map(Role::name));
        Child killed = test.closeLater(ChildJvm.start(KilledProcess.class, arguments.toArray(String[]::new)));
        killed.awaitLine(KilledProcess.READY);

        Map<Role, Task<Long>> takeovers = new EnumMap<>(Role.class);
        for (Role role : roles()) {
            takeovers.put(role, test.call(() -> {
                role.takeOver(test.a, KilledProcess.nameFor(role, test.name));
                return System.nanoTime();
            }));
        }
        Thread.sleep(LEASE.plusSeconds(1).toMillis());
        long alive = System.nanoTime();
        killed.kill();
        long dead = System.nanoTime();

        return takeovers.entrySet().stream()
                .map(takeover -> dynamicTest(takeover.getKey().name(), () -> {
                    long tookOver = join(takeover.getValue());
                    assertThat(tookOver - alive)
                            .as(
                                    "%s: time from the kill until the takeover. It printed:%n%s",
                                    takeover.getKey(), killed.output())
                            .isPositive();
                    assertThat(Duration.ofNanos(tookOver - dead))
                            .as("%s", takeover.getKey())
                            .isLessThan(RECOVERY_LIMIT);
                }));
    }
}
