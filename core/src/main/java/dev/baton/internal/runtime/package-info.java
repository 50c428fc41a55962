/** What all parts of one client share: settings, clocks, threads, identity and events. */
@NullMarked
package dev.baton.internal.runtime;

import org.jspecify.annotations.NullMarked;
