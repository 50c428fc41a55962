package dev.baton.internal.codec;

import static org.assertj.core.api.Assertions.assertThat;

import dev.baton.JobRun;
import dev.baton.LockKind;
import dev.baton.Owner;
import dev.baton.spi.Claim;
import dev.baton.support.RandomText;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;

/** Labels and cell values are stored, so what these tests read must stay readable in every later release. */
class LabelTest {

    @Test
    void anyTextSurvivesAsPrintableAsciiWithinTheLimit() {
        Random random = new Random(1);
        for (int i = 0; i < 2000; i++) {
            String text = i == 0 ? "\u20ac".repeat(80) : RandomText.of(random, 40);
            String name = i == 0 ? "\0".repeat(512) : RandomText.of(random, 128);
            Label.Stall stall =
                    i % 2 == 0 ? new Label.Stall("0123456789abcdef-zzzzzzzzzzzzz", name, i % 4 == 0, i) : null;

            List<Label.Stall> stalls = stall == null ? List.of() : Collections.nCopies(100, stall);
            String encoded = new Label(
                            new StoredOwner(text, text, 4_000_000, text),
                            LockKind.FAIR,
                            1023,
                            100,
                            Collections.nCopies(100, text),
                            0,
                            stalls)
                    .encode(Label.processFields(text, text, 4_000_000));

            assertThat(encoded).matches("[!-~]+").hasSizeLessThanOrEqualTo(Claim.MAX_LABEL);
            Label label = Label.read(encoded);
            assertThat(label.owner()).isEqualTo(new StoredOwner(text, text, 4_000_000, text));
            assertThat(label.stall()).isEqualTo(stall);
            assertThat(label.stalls()).isSubsetOf(stalls);
            assertThat(label.queuedThreads()).allMatch(text::equals);
        }
    }

    @Test
    void formatOneIsReadAndUnknownFieldsAreIgnored() {
        Owner owner = new StoredOwner("shop", "web1", 42, "main 1");

        assertThat(Label.read("a=shop&h=web1&p=42&t=main+1&k=READ&n=3&w=c-1&x=y%3A1&b=2&q=1&o=7&u=t2&new=1"))
                .isEqualTo(new Label(
                        owner, LockKind.READ, 3, 1, List.of("t2"), 7, List.of(new Label.Stall("c-1", "y:1", true, 2))));
        assertThat(JobState.read("a=shop&h=web1&p=42&t=main+1&tick=1000&at=1002&token=2048&outcome=FAILED"))
                .isEqualTo(new JobState(1000, 1002, owner, 2048, JobRun.Outcome.FAILED));
        assertThat(LatchState.read("g=c-1&c=5&r=3&at=1000&d=c-2&d=d-1"))
                .isEqualTo(new LatchState("c-1", 5, 3, 1000, List.of("c-2", "d-1")));
    }
}
