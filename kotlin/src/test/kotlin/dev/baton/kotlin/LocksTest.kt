package dev.baton.kotlin

import dev.baton.Baton
import dev.baton.Hold
import dev.baton.LockLostException
import dev.baton.LockTimeoutException
import dev.baton.reactor.ReactorLocks
import kotlinx.coroutines.CompletableDeferred
import kotlinx.coroutines.CoroutineScope
import kotlinx.coroutines.Dispatchers
import kotlinx.coroutines.NonCancellable
import kotlinx.coroutines.async
import kotlinx.coroutines.awaitAll
import kotlinx.coroutines.awaitCancellation
import kotlinx.coroutines.cancelAndJoin
import kotlinx.coroutines.delay
import kotlinx.coroutines.flow.first
import kotlinx.coroutines.flow.flow
import kotlinx.coroutines.flow.toList
import kotlinx.coroutines.launch
import kotlinx.coroutines.reactor.awaitSingle
import kotlinx.coroutines.reactor.mono
import kotlinx.coroutines.runBlocking
import kotlinx.coroutines.withContext
import kotlinx.coroutines.withTimeout
import kotlinx.coroutines.withTimeoutOrNull
import kotlinx.coroutines.yield
import org.assertj.core.api.Assertions.assertThat
import org.junit.jupiter.api.AutoClose
import org.junit.jupiter.api.Test
import org.junit.jupiter.api.Timeout
import org.junit.jupiter.api.assertThrows
import reactor.core.publisher.Mono
import java.io.File
import java.io.IOException
import java.net.URLClassLoader
import java.util.UUID
import java.util.concurrent.Callable
import java.util.concurrent.ConcurrentLinkedQueue
import java.util.concurrent.atomic.AtomicInteger
import java.util.concurrent.locks.LockSupport
import kotlin.random.Random
import kotlin.time.Duration
import kotlin.time.Duration.Companion.milliseconds
import kotlin.time.Duration.Companion.seconds
import kotlin.time.toJavaDuration

@Timeout(120)
class LocksTest {
    private val uri = "mem:${UUID.randomUUID()}"
    private val wait = 30.seconds

    @AutoClose
    private val baton = Baton.connect(uri)

    @AutoClose
    private val other = Baton.connect(uri)

    private val lock = baton.lock("x")

    private fun isLocked() = other.lock("x").isLocked

    private fun test(body: suspend CoroutineScope.() -> Any?) {
        runBlocking(block = body)
    }

    private suspend fun until(condition: () -> Boolean) = withTimeout(wait) { while (!condition()) delay(5) }

    @Test
    fun `a result or a failure arrives after the release`() = test {
        assertThat(lock.withLock(Duration.INFINITE) { isLocked() }).isTrue()
        assertThat(isLocked()).isFalse()

        assertThrows<IOException> { lock.withLock(wait) { throw IOException() } }
        assertThat(isLocked()).isFalse()
    }

    @Test
    fun `a busy lock times out, and a cancelled wait leaves the queue`() = test {
        other.lock("x").acquire(wait.toJavaDuration()).use {
            val timeout = assertThrows<LockTimeoutException> { lock.withLock(Duration.ZERO) {} }
            assertThat(timeout.suppressed).isEmpty()
            val waiting = launch { lock.withLock(wait) { error("must not run") } }
            until { other.inspector().show("x").lock().waiters().size == 1 }

            waiting.cancelAndJoin()

            until { other.inspector().show("x").lock().waiters().isEmpty() }
        }
    }

    @Test
    fun `a cancelled body keeps the lock until its children have cleaned up`() = test {
        val started = CompletableDeferred<Unit>()
        val cleanedUp = CompletableDeferred<Unit>()
        val running = launch {
            lock.withLock(wait) {
                launch {
                    try {
                        started.complete(Unit)
                        awaitCancellation()
                    } finally {
                        withContext(NonCancellable) { cleanedUp.await() }
                    }
                }
            }
        }
        started.await()

        running.cancel()

        assertThrows<LockTimeoutException> { other.lock("x").withLock(200.milliseconds) {} }
        cleanedUp.complete(Unit)
        running.join()
        assertThat(isLocked()).isFalse()
    }

    @Test
    fun `a lost hold cancels the body and fails the call, even if the body ignores that`() = test {
        val brief = lock.withMaxHold(300.milliseconds.toJavaDuration())

        assertThrows<LockLostException> { brief.withLock(wait) { awaitCancellation() } }
        assertThrows<LockLostException> { brief.withLock(wait) { runCatching { awaitCancellation() } } }
        val own = assertThrows<IOException> {
            brief.withLock(wait) { runCatching { awaitCancellation() }.onFailure { throw IOException() } }
        }
        assertThat(own.suppressed).hasAtLeastOneElementOfType(LockLostException::class.java)
    }

    @Test
    fun `a timeout inside the body is not taken for a loss`() = test {
        assertThat(withTimeoutOrNull(100.milliseconds) { lock.withLock(wait) { awaitCancellation() } } == null).isTrue()

        until { !isLocked() }
    }

    @Test
    fun `parallel children re-enter, and other coroutines do not`() = test {
        val outside = this
        lock.withLock(wait) { outer ->
            val children = List(3) { async(Dispatchers.Default) { baton.lock("x").withLock(Duration.ZERO) { it.token() } } }
            val stranger = outside.async { runCatching { lock.withLock(Duration.ZERO) {} } }

            assertThat(children.awaitAll()).containsOnly(outer.token())
            assertThat(stranger.await().exceptionOrNull()).isInstanceOf(LockTimeoutException::class.java)
            assertThat(currentHold("x")).isSameAs(outer)
            assertThat(outer.isValid).isTrue()
        }
        assertThat(currentHold("x")).isNull()
    }

    @Test
    fun `coroutines and Reactor re-enter each other's holds`() = test {
        val none = java.time.Duration.ZERO
        val tokens = ReactorLocks.withLock(lock, none) { outer ->
            mono { listOf(outer.token(), lock.withLock(none) { it.token() }) }
        }.awaitSingle()
        assertThat(tokens[0]).isEqualTo(tokens[1])

        lock.withLock(wait) { outer ->
            assertThat(ReactorLocks.withLock(lock, none) { Mono.just(it.token()) }.awaitSingle()).isEqualTo(outer.token())
        }
    }

    @Test
    fun `it works without Reactor on the class path`() {
        val jars = System.getProperty("java.class.path").split(File.pathSeparator).map(::File)
        val kept = jars.filterNot { it.isFile && "react" in it.name }.map { it.toURI().toURL() }
        URLClassLoader(kept.toTypedArray(), ClassLoader.getPlatformClassLoader()).use { loader ->
            assertThat(loader.getResource("reactor/core/publisher/Mono.class")).isNull()
            val program = loader.loadClass(LockOnce::class.java.name).getConstructor().newInstance() as Callable<*>

            assertThat(program.call()).isEqualTo(true)
        }
    }

    class LockOnce : Callable<Boolean> {
        override fun call() = Baton.connect("mem:").use { baton ->
            runBlocking { baton.lock("x").withLock(30.seconds) { hold -> currentHold("x") === hold } }
        }
    }

    @Test
    fun `a flow locks only while it is collected`() = test {
        val locked = flow { repeat(2) { emit(isLocked()) } }.withLock(lock, wait)
        assertThat(isLocked()).isFalse()

        assertThat(locked.toList()).containsExactly(true, true)
        assertThat(isLocked()).isFalse()
        assertThat(locked.first()).isTrue()
        assertThat(isLocked()).isFalse()
    }

    @Test
    fun `permits are not reentrant`() = test {
        val semaphore = baton.semaphore("s", 3)
        val needsTwo = flow { emit("done") }.withPermits(semaphore, 2, Duration.ZERO)

        assertThrows<LockTimeoutException> { semaphore.withPermits(2, wait) { needsTwo.toList() } }
        assertThat(needsTwo.toList()).containsExactly("done")
    }

    @Test
    fun `a latch can be awaited`() = test {
        val latch = baton.latch("ready", 1)
        assertThat(latch.awaitOpen(20.milliseconds)).isFalse()

        launch { other.latch("ready", 1).countDownAsync() }

        assertThat(latch.awaitOpen(wait)).isTrue()
    }

    @Test
    fun `ten thousand calls that are cancelled at random moments leak nothing and never overlap`() = test {
        // Keeping the holds shows that no garbage collection is needed.
        val holds = ConcurrentLinkedQueue<Hold>()
        val inside = AtomicInteger()
        val overlaps = AtomicInteger()
        val completed = AtomicInteger()
        val body: suspend CoroutineScope.(Hold) -> Unit = { hold ->
            holds += hold
            if (inside.getAndIncrement() > 0) overlaps.incrementAndGet()
            try {
                repeat(20) { yield() }
                completed.incrementAndGet()
            } finally {
                withContext(NonCancellable) { yield() }
                inside.decrementAndGet()
            }
        }

        List(4) { seed ->
            async(Dispatchers.IO) {
                val random = Random(seed)
                val contended = listOf(baton, other)[seed % 2].lock("x")
                repeat(2_500) {
                    val call = launch(Dispatchers.Default) { contended.withLock(wait, body) }
                    LockSupport.parkNanos(1L shl random.nextInt(10, 22))
                    call.cancelAndJoin()
                }
            }
        }.awaitAll()

        until { other.inspector().locks("").findAny().isEmpty }
        assertThat(overlaps).hasValue(0)
        assertThat(holds).noneMatch { it.isValid }
        // Some were cancelled while they waited, some in the body, and some completed.
        assertThat(holds.size).isStrictlyBetween(completed.get(), 10_000)
        assertThat(completed).hasPositiveValue()
    }
}
