package dev.baton.testkit.contract;

import static dev.baton.testkit.contract.Await.LEASE;
import static dev.baton.testkit.contract.Await.RECOVERY;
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

/** One real process uses every primitive at once, keeps it all while it lives, and loses it all to kill -9. */
interface KilledProcessSuite {

    default List<Role> roles() {
        return List.of(Role.values());
    }

    @TestFactory
    @Order(-1)
    @Execution(ExecutionMode.CONCURRENT)
    default Stream<DynamicTest> aKilledProcessIsSucceededWithinItsLease(Fixture s) throws InterruptedException {
        Stream<String> arguments =
                Stream.concat(Stream.of(s.uri, s.name), roles().stream().map(Role::name));
        Child victim = s.closeLater(ChildJvm.start(KilledProcess.class, arguments.toArray(String[]::new)));
        victim.awaitLine(KilledProcess.READY);

        Map<Role, Task<Long>> successions = new EnumMap<>(Role.class);
        for (Role role : roles()) {
            successions.put(role, s.call(() -> {
                role.succeed(s.a, KilledProcess.nameFor(role, s.name));
                return System.nanoTime();
            }));
        }
        Thread.sleep(LEASE.plusSeconds(1).toMillis());
        long alive = System.nanoTime();
        victim.kill();
        long dead = System.nanoTime();

        return successions.entrySet().stream()
                .map(succession -> dynamicTest(succession.getKey().name(), () -> {
                    long succeeded = join(succession.getValue());
                    assertThat(succeeded - alive)
                            .as(
                                    "%s: time from the kill until its successor was in. It printed:%n%s",
                                    succession.getKey(), victim.output())
                            .isPositive();
                    assertThat(Duration.ofNanos(succeeded - dead))
                            .as("%s", succession.getKey())
                            .isLessThan(RECOVERY);
                }));
    }
}
