package dev.baton.torture.worker;

import static org.assertj.core.api.Assertions.assertThat;

import dev.baton.StoreUnavailableException;
import dev.baton.torture.history.Event.Misbehaved;
import dev.baton.torture.history.Journal;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Iterator;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class WorkerThreadTest {
    @Test
    void whatNoFaultExcusesIsRecordedEvenIfItIsAnError(@TempDir Path directory) throws IOException {
        try (Journal journal = new Journal(directory.resolve("history"), System.nanoTime())) {
            WorkerState state =
                    new WorkerState(new Plan("A1", 0, 1, 0, "", "", 1000, true, Sabotage.NONE, "", 0, 0), journal);
            Iterator<Activity> steps = List.<Activity>of(
                            thread -> {
                                throw new StoreUnavailableException("excused", null);
                            },
                            thread -> {
                                throw new AssertionError("an invariant broke");
                            },
                            thread -> state.end())
                    .iterator();

            new WorkerThread(state, 0).repeat(thread -> steps.next().perform(thread));

            assertThat(journal.history().all(Misbehaved.class))
                    .extracting(Misbehaved::what)
                    .containsExactly("java.lang.AssertionError: an invariant broke");
        }
    }
}
