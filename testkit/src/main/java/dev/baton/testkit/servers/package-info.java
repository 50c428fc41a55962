/** The servers on which the contract runs. Extend {@link dev.baton.testkit.servers.Server} to start your own. */
@NullMarked
package dev.baton.testkit.servers;

import org.jspecify.annotations.NullMarked;
