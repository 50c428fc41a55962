package dev.baton.internal.runtime;

/** The services that every part of one client needs. None of them knows about locks or claims. */
public record ClientContext(
        Settings settings,
        Scheduler scheduler,
        ClientIdentity identity,
        Lifecycle lifecycle,
        EventPublisher events,
        StoreCalls calls) {
    public static ClientContext of(Settings settings, Scheduler scheduler, ClientIdentity identity) {
        Lifecycle lifecycle = new Lifecycle();
        EventPublisher events = new EventPublisher(settings.listeners(), scheduler);
        StoreCalls calls = new StoreCalls(settings, scheduler, lifecycle, events);
        return new ClientContext(settings, scheduler, identity, lifecycle, events, calls);
    }

    public Moment now() {
        return scheduler.now();
    }

    public long leaseNanos() {
        return settings.lease().toNanos();
    }

    public long requestTimeoutNanos() {
        return settings.requestTimeout().toNanos();
    }
}
