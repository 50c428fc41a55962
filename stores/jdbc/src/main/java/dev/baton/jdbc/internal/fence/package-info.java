/** The table behind {@link dev.baton.jdbc.JdbcFence}. It shares nothing with the lock store, which may be another. */
@NullMarked
package dev.baton.jdbc.internal.fence;

import org.jspecify.annotations.NullMarked;
