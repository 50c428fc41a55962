package dev.baton.torture.worker;

import dev.baton.Candidacy;
import dev.baton.Election;
import dev.baton.Hold;
import dev.baton.torture.history.Share;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicReference;

/** Joins an election, and resigns soon after each win, so that the lead keeps moving. */
record ElectionActivity(Election election) implements Activity {

    @Override
    public void perform(WorkerThread thread) throws InterruptedException {
        BlockingQueue<HoldRecorder> terms = new LinkedBlockingQueue<>();
        AtomicReference<HoldRecorder> current = new AtomicReference<>();
        try (Candidacy candidacy = election.stand(
                (Hold hold) -> {
                    HoldRecorder term = new HoldRecorder(thread.state, hold, Share.EXCLUSIVE);
                    if (current.getAndSet(term) != null) {
                        thread.state.reportMisbehaviour("was elected again before it had been deposed");
                    }
                    terms.add(term);
                },
                () -> {
                    HoldRecorder term = current.getAndSet(null);
                    if (term == null) {
                        thread.state.reportMisbehaviour("was deposed without having been elected");
                    } else {
                        term.close();
                    }
                })) {
            while (!thread.state.isOver()) {
                HoldRecorder term = terms.poll(100, TimeUnit.MILLISECONDS);
                if (term != null) {
                    Thread.sleep(thread.random.nextInt(100));
                    thread.work(term);
                    term.close();
                    candidacy.resign();
                }
            }
        }
    }
}
