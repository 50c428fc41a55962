/** The paths and contents of the znodes, in format version 1. */
@NullMarked
package dev.baton.zookeeper.internal.format;

import org.jspecify.annotations.NullMarked;
