package dev.baton.testkit.contract;

/** The contract of a store that several processes share without a network. It adds a test that kills a process. */
public abstract class EmbeddedStoreContract extends InProcessStoreContract implements KilledProcessSuite {}
