package dev.baton.spring.internal.job;

import java.util.HashSet;
import java.util.Set;
import org.springframework.context.ApplicationContext;
import org.springframework.context.ApplicationListener;
import org.springframework.context.event.ContextClosedEvent;

/**
 * Interrupts the scheduler threads that stand by for another instance's run, when the application closes. Spring would
 * otherwise wait for them as for running jobs. A thread that has begun to run the job is never interrupted.
 */
public final class Standbys implements ApplicationListener<ContextClosedEvent> {
    private final ApplicationContext context;
    private final Set<Standby> waiting = new HashSet<>();
    private boolean closing;

    public Standbys(ApplicationContext context) {
        this.context = context;
    }

    /** Registers this thread until the result is closed, if it may have to stand by. */
    synchronized Standby enter(boolean mayStandBy) {
        Standby standby = new Standby();
        if (mayStandBy) {
            waiting.add(standby);
            if (closing) {
                standby.interrupt();
            }
        }
        return standby;
    }

    @Override
    public synchronized void onApplicationEvent(ContextClosedEvent event) {
        if (event.getApplicationContext().equals(context)) {
            closing = true;
            waiting.forEach(Standby::interrupt);
        }
    }

    final class Standby implements AutoCloseable {
        private final Thread thread = Thread.currentThread();

        private void interrupt() {
            thread.interrupt();
        }

        /** Clears an interrupt that came from this class, so that the job's own code does not see it. */
        @Override
        public void close() {
            synchronized (Standbys.this) {
                if (waiting.remove(this) && closing) {
                    Thread.interrupted();
                }
            }
        }
    }
}
