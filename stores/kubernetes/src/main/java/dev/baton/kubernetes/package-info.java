/** Locks in the Leases of a Kubernetes namespace. See {@link dev.baton.kubernetes.KubernetesStores}. */
@NullMarked
package dev.baton.kubernetes;

import org.jspecify.annotations.NullMarked;
