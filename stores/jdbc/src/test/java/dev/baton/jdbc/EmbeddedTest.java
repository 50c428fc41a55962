package dev.baton.jdbc;

import static dev.baton.jdbc.Waits.LONGEST_WAIT;
import static org.assertj.core.api.Assertions.assertThat;

import dev.baton.Baton;
import dev.baton.Hold;
import dev.baton.StoreException;
import dev.baton.inspect.Inspector;
import dev.baton.spi.Claim;
import dev.baton.testkit.Scratch;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.ExecutionException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Databases that live in the application's process. */
class EmbeddedTest implements SqlSuite {

    @Override
    public Sandbox sandbox() {
        return Sandbox.sqlite();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {"", ";MODE=PostgreSQL;DATABASE_TO_LOWER=TRUE", ";MODE=MySQL", ";MODE=Oracle", ";MODE=MSSQLServer"
            })
    void aNamedH2DatabaseInMemoryLocksAndItsTokensRiseThoughItEnds(String options) throws Exception {
        String url = "jdbc:h2:mem:locks" + options.length() + options;
        long token;
        try (Baton first = Sandbox.builder(url).connect();
                Baton second = Sandbox.builder(url).connect();
                Hold hold = first.lock("name").acquire(LONGEST_WAIT)) {
            assertThat(second.lock("name").tryLock()).isFalse();
            assertThat(first.job("job").runOnce(Instant.now(), () -> {})).isTrue();
            token = hold.token();
        }

        try (Baton next = Sandbox.builder(url).connect()) {
            long later = next.lock("name").call(LONGEST_WAIT, Hold::token);
            assertThat(later).isGreaterThan(token);
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"jdbc:sqlite:", "jdbc:h2:"})
    void lookingCreatesNoFile(String prefix, @TempDir Path directory) {
        try (Inspector inspector =
                Sandbox.builder(prefix + directory.resolve("locks")).inspect()) {
            assertThat(inspector.locks("")).isEmpty();
        }

        assertThat(directory.toFile().list()).noneMatch(file -> !file.endsWith(".trace.db"));
    }

    @Test
    void aSqlitePathIsTakenLiterally(@TempDir Path directory) {
        Path file = directory.resolve("50% of #locks.db");

        Sandbox.builder("jdbc:sqlite:" + file).connect().close();

        assertThat(file).isNotEmptyFile();
    }

    @Sandboxed
    void aHolderIsNotRenewedInAFileThatWasDeleted(Sandbox db) {
        Bare holder = new Bare(db, Sandbox.LONG_LEASE);
        Claim claim = holder.exclusive("name");
        holder.claim(claim);

        Scratch.delete(Path.of(db.name).getParent());

        assertThat(holder.store.renew(List.of(claim)).get(0))
                .failsWithin(LONGEST_WAIT)
                .withThrowableOfType(ExecutionException.class)
                .withCauseInstanceOf(StoreException.class);
    }

    @Sandboxed
    void aClientThatOnlyLooksSeesAFileThatIsCreatedLater(Sandbox db) {
        Inspector inspector = db.closeLater(db.builder().inspect());
        assertThat(inspector.locks("")).isEmpty();

        db.connect().lock("name").lock();

        assertThat(inspector.locks("")).hasSize(1);
    }
}
