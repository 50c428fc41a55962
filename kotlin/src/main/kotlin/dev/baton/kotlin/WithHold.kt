package dev.baton.kotlin

import dev.baton.Hold
import kotlinx.coroutines.CancellationException
import kotlinx.coroutines.CompletableDeferred
import kotlinx.coroutines.CoroutineScope
import kotlinx.coroutines.NonCancellable
import kotlinx.coroutines.currentCoroutineContext
import kotlinx.coroutines.ensureActive
import kotlinx.coroutines.future.await
import kotlinx.coroutines.job
import kotlinx.coroutines.withContext
import java.util.concurrent.CompletableFuture
import java.util.concurrent.CompletionException
import java.util.concurrent.CompletionStage

/**
 * Runs [body] in the caller's coroutine, under the hold that [callAsync] takes and releases. To `callAsync`, the body is a
 * stage. This function ends that stage on every path, so a grant that races a cancellation is released too.
 */
internal suspend fun <T> withHold(
    callAsync: ((Hold) -> CompletionStage<Unit>) -> CompletableFuture<Unit>,
    body: suspend CoroutineScope.(Hold) -> T,
): T {
    currentCoroutineContext().ensureActive()
    val granted = CompletableDeferred<Hold>()
    val stage = CompletableFuture<Unit>()
    val call = callAsync { hold -> stage.also { granted.complete(hold) } }
    // Null after a clean release. Otherwise the reason why the lock was not granted, or was lost.
    val ended = call.handle { _, failure -> if (failure is CompletionException) failure.cause else failure }
    ended.thenAccept { failure -> failure?.let(granted::completeExceptionally) }

    val outcome = runCatching { runUntilLost(granted.await(), body) }
    if (!granted.isCompleted) {
        call.cancel(false)
    }
    stage.complete(Unit)
    val releaseFailure = withContext(NonCancellable) { ended.await() }

    val failure = outcome.exceptionOrNull()
    if (releaseFailure == null || granted.isCancelled) {
        return outcome.getOrThrow()
    }
    if (failure == null || failure is CancellationException) {
        currentCoroutineContext().ensureActive()
        throw releaseFailure
    }
    throw failure.apply { addSuppressed(releaseFailure) }
}

private suspend fun <T> runUntilLost(hold: Hold, body: suspend CoroutineScope.(Hold) -> T): T =
    withContext(currentCoroutineContext().elementsWith(hold)) {
        val job = coroutineContext.job
        hold.onLost { job.cancel(CancellationException("The hold was lost")) }
        body(hold)
    }
