package dev.baton.testkit.contract;

/** The contract of a store that keeps an order of claims, and that only one process can reach. */
public abstract class InProcessStoreContract extends StoreContract
        implements QueueSuite,
                CellSuite,
                OrderSuite,
                SemaphoreSuite,
                ResizableSemaphoreSuite,
                LatchSuite,
                CooldownSuite,
                JobSuite {}
