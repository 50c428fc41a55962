/**
 * Baton's API, its engine and the in-memory store. Applications use {@code dev.baton} and {@code dev.baton.inspect}. The
 * other exported packages are for stores and frameworks, and are not yet stable.
 */
module dev.baton {
    requires jdk.jfr;
    requires transitive org.jspecify;
    requires transitive org.slf4j;

    exports dev.baton;
    exports dev.baton.inspect;
    exports dev.baton.spi;
    exports dev.baton.support;
    exports dev.baton.support.queue;
    exports dev.baton.support.records;

    uses dev.baton.spi.StoreProvider;

    provides dev.baton.spi.StoreProvider with
            dev.baton.internal.memory.MemoryStoreProvider;
}
