/**
 * The tests that every store passes. To run them, extend the class for your kind of store, and return
 * its URI:
 *
 * <ul>
 *   <li>{@link dev.baton.testkit.contract.ServerStoreContract}: reached over a network;
 *   <li>{@link dev.baton.testkit.contract.EmbeddedStoreContract}: shared by the processes of one machine;
 *   <li>{@link dev.baton.testkit.contract.InProcessStoreContract}: confined to one process;
 *   <li>{@link dev.baton.testkit.contract.QuorumStoreContract}: independent servers that agree on no order.
 * </ul>
 *
 * <p>Each class selects the suites that apply, so no test is skipped at run time. The tests run concurrently on one
 * store, each with its own names. They need about 60 clients at once.
 */
@NullMarked
package dev.baton.testkit.contract;

import org.jspecify.annotations.NullMarked;
