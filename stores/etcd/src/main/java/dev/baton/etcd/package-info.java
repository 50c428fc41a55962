/** Locks in etcd, through its JSON gateway, and a fence for its keys. See {@link dev.baton.etcd.EtcdStores}. */
@NullMarked
package dev.baton.etcd;

import org.jspecify.annotations.NullMarked;
