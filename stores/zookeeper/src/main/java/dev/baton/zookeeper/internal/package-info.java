/** The parts of the ZooKeeper store. They are not API, and may change in any release. */
@NullMarked
package dev.baton.zookeeper.internal;

import org.jspecify.annotations.NullMarked;
