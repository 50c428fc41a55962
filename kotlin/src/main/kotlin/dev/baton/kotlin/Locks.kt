package dev.baton.kotlin

import dev.baton.DistributedLatch
import dev.baton.DistributedLock
import dev.baton.DistributedSemaphore
import dev.baton.Hold
import kotlinx.coroutines.CoroutineScope
import kotlinx.coroutines.channels.Channel
import kotlinx.coroutines.currentCoroutineContext
import kotlinx.coroutines.flow.Flow
import kotlinx.coroutines.flow.buffer
import kotlinx.coroutines.flow.channelFlow
import kotlinx.coroutines.future.await
import kotlin.time.Duration
import kotlin.time.toJavaDuration
import java.time.Duration as JavaDuration

/**
 * Runs [body] under this lock, after suspending for at most [wait] to get it.
 *
 * The lock is released when the body and its children have ended, also after a cancellation, and before this function
 * returns. If the hold is lost, the body is cancelled.
 *
 * The body's context carries its hold, so a nested call for the same name re-enters. Children that run in parallel all
 * re-enter, and do not exclude each other.
 *
 * @throws dev.baton.LockTimeoutException if someone else still has the lock after [wait]
 * @throws dev.baton.LockLostException if the hold was lost before the body ended
 */
public suspend fun <T> DistributedLock.withLock(wait: JavaDuration, body: suspend CoroutineScope.(Hold) -> T): T {
    val lock = reentering(currentCoroutineContext().holds())
    return withHold({ start -> lock.callAsync(wait, start) }, body)
}

/** The same as the other `withLock`, with Kotlin's duration. */
public suspend fun <T> DistributedLock.withLock(wait: Duration, body: suspend CoroutineScope.(Hold) -> T): T =
    withLock(wait.toJavaDuration(), body)

/** Works as [withLock], with permits of this semaphore. A nested call takes further permits. */
public suspend fun <T> DistributedSemaphore.withPermits(
    permits: Int,
    wait: JavaDuration,
    body: suspend CoroutineScope.(Hold) -> T,
): T = withHold({ start -> callAsync(permits, wait, start) }, body)

/** The same as the other `withPermits`, with Kotlin's duration. */
public suspend fun <T> DistributedSemaphore.withPermits(
    permits: Int,
    wait: Duration,
    body: suspend CoroutineScope.(Hold) -> T,
): T = withPermits(permits, wait.toJavaDuration(), body)

/**
 * Runs this flow under the lock each time it is collected. The lock covers the operators before this one. The collector
 * runs outside it, and sees the end of the flow after the release.
 */
public fun <T> Flow<T>.withLock(lock: DistributedLock, wait: JavaDuration): Flow<T> =
    channelFlow { lock.withLock(wait) { collect { send(it) } } }.buffer(Channel.RENDEZVOUS)

/** The same as the other `withLock` of a flow, with Kotlin's duration. */
public fun <T> Flow<T>.withLock(lock: DistributedLock, wait: Duration): Flow<T> = withLock(lock, wait.toJavaDuration())

/** Works as [withLock] of a flow, with permits of a semaphore. */
public fun <T> Flow<T>.withPermits(semaphore: DistributedSemaphore, permits: Int, wait: JavaDuration): Flow<T> =
    channelFlow { semaphore.withPermits(permits, wait) { collect { send(it) } } }.buffer(Channel.RENDEZVOUS)

/** The same as the other `withPermits` of a flow, with Kotlin's duration. */
public fun <T> Flow<T>.withPermits(semaphore: DistributedSemaphore, permits: Int, wait: Duration): Flow<T> =
    withPermits(semaphore, permits, wait.toJavaDuration())

/** Suspends until this latch is open. Returns false if it is still closed after [wait]. */
public suspend fun DistributedLatch.awaitOpen(wait: JavaDuration): Boolean = awaitAsync(wait).await()

/** The same as the other `awaitOpen`, with Kotlin's duration. */
public suspend fun DistributedLatch.awaitOpen(wait: Duration): Boolean = awaitOpen(wait.toJavaDuration())

/** Returns the innermost hold of this name around the calling coroutine, or null. */
public suspend fun currentHold(name: String): Hold? = currentCoroutineContext().holds().lastOrNull { name in it.tokens() }
