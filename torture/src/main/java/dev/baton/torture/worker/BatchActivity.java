package dev.baton.torture.worker;

import dev.baton.Batcher;
import dev.baton.Baton;
import dev.baton.Hold;
import dev.baton.LockTimeoutException;
import dev.baton.torture.history.Share;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;

/** Calls a batcher. A call that returns must have been in one batch, and a call that times out must have been in none. */
final class BatchActivity implements Activity {
    private record Item(WorkerThread caller, AtomicInteger batches) {}

    private final String name;
    private final Batcher<Item, Item> batcher;

    BatchActivity(Baton baton, String name) {
        this.name = name;
        batcher = baton.batcher(BatchActivity::runBatch);
    }

    private static List<Item> runBatch(String name, Hold hold, List<Item> items) throws InterruptedException {
        items.forEach(item -> item.batches().incrementAndGet());
        WorkerThread first = items.get(0).caller();
        try (HoldRecorder recorder = new HoldRecorder(first.state, hold, Share.EXCLUSIVE)) {
            first.work(recorder);
        }
        return items;
    }

    @Override
    public void perform(WorkerThread thread) throws InterruptedException {
        Item item = new Item(thread, new AtomicInteger());
        try {
            Item result = batcher.call(name, item, thread.randomWait());
            if (!result.equals(item) || item.batches().get() != 1) {
                thread.state.reportMisbehaviour("got another call's result, or was in " + item.batches() + " batches");
            }
        } catch (LockTimeoutException | InterruptedException gaveUp) {
            if (item.batches().get() != 0) {
                thread.state.reportMisbehaviour("gave up on an item that the batcher's body had seen");
            }
        }
    }
}
