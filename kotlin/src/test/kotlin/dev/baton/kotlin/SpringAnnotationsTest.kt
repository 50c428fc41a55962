package dev.baton.kotlin

import dev.baton.Baton
import dev.baton.LockLostException
import dev.baton.spring.WithLock
import dev.baton.spring.autoconfigure.BatonAutoConfiguration
import io.r2dbc.spi.ConnectionFactories
import io.r2dbc.spi.ConnectionFactory
import kotlinx.coroutines.CompletableDeferred
import kotlinx.coroutines.Dispatchers
import kotlinx.coroutines.NonCancellable
import kotlinx.coroutines.async
import kotlinx.coroutines.awaitCancellation
import kotlinx.coroutines.flow.Flow
import kotlinx.coroutines.flow.collect
import kotlinx.coroutines.flow.flow
import kotlinx.coroutines.flow.toList
import kotlinx.coroutines.launch
import kotlinx.coroutines.runBlocking
import kotlinx.coroutines.withContext
import org.assertj.core.api.Assertions.assertThat
import org.junit.jupiter.api.AutoClose
import org.junit.jupiter.api.Test
import org.junit.jupiter.api.TestInstance
import org.junit.jupiter.api.Timeout
import org.springframework.boot.autoconfigure.ImportAutoConfiguration
import org.springframework.context.annotation.AnnotationConfigApplicationContext
import org.springframework.context.annotation.Bean
import org.springframework.context.annotation.Configuration
import org.springframework.context.annotation.Import
import org.springframework.core.env.MapPropertySource
import org.springframework.r2dbc.connection.R2dbcTransactionManager
import org.springframework.r2dbc.core.DatabaseClient
import org.springframework.r2dbc.core.await
import org.springframework.r2dbc.core.flow
import org.springframework.transaction.annotation.EnableTransactionManagement
import org.springframework.transaction.annotation.Transactional
import java.time.Duration
import java.util.concurrent.TimeUnit

/** The starter's `@WithLock` on suspending functions and flows. It is here because only this module compiles Kotlin. */
@Timeout(120)
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class SpringAnnotationsTest {
    open class Service {
        @WithLock("#name", waitFor = "1h")
        open suspend fun <T> locked(name: String, body: suspend () -> T): T = body()

        @WithLock("#name", waitFor = "1h")
        @Transactional
        open suspend fun lockedTransaction(name: String, body: suspend () -> Unit) = body()

        @WithLock("#name", waitFor = "1h")
        open fun <T> lockedFlow(name: String, body: Flow<T>): Flow<T> = body

        @WithLock("#name", waitFor = "1h")
        open suspend fun <T> suspendingFlow(name: String, body: Flow<T>): Flow<T> = body

        @WithLock("#name", whenBusy = WithLock.WhenBusy.SKIP)
        open suspend fun skipping(name: String): Boolean = true
    }

    @Configuration(proxyBeanMethods = false)
    @EnableTransactionManagement
    @ImportAutoConfiguration(BatonAutoConfiguration::class)
    @Import(Service::class)
    class Application {
        @Bean
        fun connections(): ConnectionFactory = ConnectionFactories.get("r2dbc:h2:mem:///orders?options=DB_CLOSE_DELAY=-1")

        @Bean
        fun transactionManager(connections: ConnectionFactory) = R2dbcTransactionManager(connections)
    }

    @AutoClose
    private val app = AnnotationConfigApplicationContext().apply {
        environment.propertySources.addFirst(MapPropertySource("test", mapOf("baton.store" to "mem:")))
        register(Application::class.java)
        refresh()
    }
    private val baton = app.getBean(Baton::class.java)
    private val service = app.getBean(Service::class.java)
    private val wait = Duration.ofMinutes(1)

    @Test
    fun `a suspending function runs under its lock, and nested calls re-enter`(): Unit = runBlocking {
        val tokens = service.locked("nested") {
            listOf(
                currentHold("nested")!!.token(),
                withContext(Dispatchers.Default) { service.locked("nested") { currentHold("nested")!!.token() } },
                baton.lock("nested").withLock(wait) { it.token() },
            )
        }
        assertThat(tokens.toSet()).hasSize(1)
        assertThat(baton.lock("nested").isLocked).isFalse()
        assertThat(baton.lock("nested").withLock(wait) { service.skipping("nested") }).isTrue()
    }

    @Test
    fun `a skipped function gives false`(): Unit = runBlocking {
        baton.lock("busy").acquireAsync(wait).join().use { assertThat(service.skipping("busy")).isFalse() }
        assertThat(service.skipping("busy")).isTrue()
    }

    @Test
    fun `a flow holds its lock while it is collected`(): Unit = runBlocking {
        val valid = flow { repeat(2) { emit(currentHold("flow")!!.isValid) } }
        for (result in listOf(service.lockedFlow("flow", valid), service.suspendingFlow("flow", valid))) {
            assertThat(baton.lock("flow").isLocked).isFalse()
            assertThat(result.toList()).containsExactly(true, true)
            assertThat(baton.lock("flow").isLocked).isFalse()
        }
    }

    @Test
    fun `a cancelled function keeps its lock until it has cleaned up`() = assertCleansUpUnderLock("function") { body ->
        service.locked("function", body)
    }

    @Test
    fun `a cancelled flow keeps its lock until it has cleaned up`() = assertCleansUpUnderLock("collection") { body ->
        service.lockedFlow("collection", flow<Int> { body() }).collect()
    }

    private fun assertCleansUpUnderLock(name: String, call: suspend (suspend () -> Unit) -> Unit): Unit = runBlocking {
        val begun = CompletableDeferred<Unit>()
        val mayFinish = CompletableDeferred<Unit>()
        val caller = launch(Dispatchers.Default) {
            call {
                try {
                    begun.complete(Unit)
                    awaitCancellation()
                } finally {
                    withContext(NonCancellable) { mayFinish.await() }
                }
            }
        }
        begun.await()
        caller.cancel()
        val freeDuringCleanUp = baton.lock(name).tryLock(300, TimeUnit.MILLISECONDS)
        mayFinish.complete(Unit)
        assertThat(freeDuringCleanUp).isFalse()
        baton.lock(name).acquire(wait).close()
    }

    @Test
    fun `a lost hold rolls back the function's transaction`(): Unit = runBlocking {
        val sql = DatabaseClient.create(app.getBean(ConnectionFactory::class.java))
        sql.sql("CREATE TABLE orders (id INT)").await()
        service.lockedTransaction("orders") { sql.sql("INSERT INTO orders VALUES (1)").await() }
        val written = CompletableDeferred<Unit>()
        val outcome = async(Dispatchers.Default) {
            runCatching {
                service.lockedTransaction("orders") {
                    sql.sql("INSERT INTO orders VALUES (2)").await()
                    written.complete(Unit)
                    awaitCancellation()
                }
            }
        }
        written.await()
        baton.inspector().use { it.revoke("orders") }
        assertThat(outcome.await().exceptionOrNull()).isInstanceOf(LockLostException::class.java)
        assertThat(sql.sql("SELECT id FROM orders").map { row -> row.get(0) as Int }.flow().toList()).containsExactly(1)
    }
}
