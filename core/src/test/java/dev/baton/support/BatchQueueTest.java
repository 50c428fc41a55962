package dev.baton.support;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.baton.LimitExceededException;
import java.util.List;
import org.junit.jupiter.api.Test;

class BatchQueueTest {
    private final BatchQueue<String> queue = new BatchQueue<>(2, request -> request.charAt(request.length() - 1));

    @Test
    void renewalsAndReleasesOvertakeOtherClaimsButNotTheirOwn() {
        queue.add("claim a");
        queue.add("claim b");
        queue.addUrgent("release b");
        queue.addUrgent("renew c");

        assertThat(queue.take(10)).containsExactly("renew c", "claim a", "claim b", "release b");
    }

    @Test
    void aFullQueueRefusesOnlyNewWork() {
        queue.add("claim a");
        queue.add("claim b");

        assertThatThrownBy(() -> queue.add("claim c")).isInstanceOf(LimitExceededException.class);
        queue.addUrgent("renew d");

        assertThat(queue.size()).isEqualTo(3);
    }

    @Test
    void nothingOvertakesARequestThatMayNotGoOrWasPutBack() {
        queue.addUrgent("release a");
        queue.add("claim b");
        assertThat(queue.take(10, request -> request.startsWith("claim"))).isEmpty();

        List<String> batch = queue.take(2);
        queue.addUrgent("release b");
        queue.putBack(batch);

        assertThat(queue.takeOverdue(request -> true)).containsExactly("release a", "claim b", "release b");
    }
}
