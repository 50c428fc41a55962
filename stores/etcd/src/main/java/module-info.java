/** Locks in etcd. */
module dev.baton.etcd {
    requires com.google.gson;
    requires transitive dev.baton;
    requires transitive java.net.http;

    exports dev.baton.etcd;

    provides dev.baton.spi.StoreProvider with
            dev.baton.etcd.EtcdStoreProvider;
}
