/** Starts the servers and the workers, and injects every fault that Baton's assumptions allow. */
@NullMarked
package dev.baton.torture.faults;

import org.jspecify.annotations.NullMarked;
