/** MongoDB, etcd and the Kubernetes API server. */
@NullMarked
package dev.baton.testservers.records;

import org.jspecify.annotations.NullMarked;
