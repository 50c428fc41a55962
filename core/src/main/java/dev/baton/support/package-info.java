/** Code that the engine and Baton's own stores share. It is not an API, and may change in any release. */
@NullMarked
package dev.baton.support;

import org.jspecify.annotations.NullMarked;
