package dev.baton.support;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

@Timeout(60)
class CallCombinerTest {

    @Test
    void callsThatWaitShareARequestAndItsFailure() throws InterruptedException {
        CompletableFuture<Void> firstReply = new CompletableFuture<>();
        List<List<Integer>> requests = new CopyOnWriteArrayList<>();
        CallCombiner<Integer, String> combiner = new CallCombiner<>((batch, next) -> batch.size() < 2, batch -> {
            requests.add(batch);
            firstReply.join();
            if (batch.contains(1)) {
                throw new OutOfMemoryError("failed");
            }
            return batch.stream().map(call -> "result " + call).toList();
        });
        Map<Integer, String> outcomes = new ConcurrentHashMap<>();
        List<Thread> threads = new ArrayList<>();
        for (int call : List.of(0, 1, 2, 3, 4)) {
            Thread thread = new Thread(() -> outcomes.put(call, combiner.call(call)));
            thread.setUncaughtExceptionHandler((failed, failure) -> outcomes.put(call, failure.getMessage()));
            thread.start();
            threads.add(thread);
            while (thread.getState() != Thread.State.WAITING) {
                Thread.sleep(1);
            }
        }

        firstReply.complete(null);
        for (Thread thread : threads) {
            thread.join();
        }

        assertThat(requests).containsExactly(List.of(0), List.of(1, 2), List.of(3, 4));
        assertThat(outcomes).isEqualTo(Map.of(0, "result 0", 1, "failed", 2, "failed", 3, "result 3", 4, "result 4"));
    }
}
