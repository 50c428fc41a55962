package dev.baton.testkit;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.SocketException;
import java.time.Duration;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

@Timeout(value = 60, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class FaultProxyTest {
    private static final InetAddress LOOPBACK = InetAddress.getLoopbackAddress();

    @AutoClose
    private final ServerSocket listener = new ServerSocket(0, 0, LOOPBACK);

    @AutoClose
    private final FaultProxy proxy = FaultProxy.to(listener.getLocalPort());

    @AutoClose
    private final Socket client = new Socket(LOOPBACK, proxy.port());

    @AutoClose
    private final Socket server = listener.accept();

    FaultProxyTest() throws IOException {}

    @Test
    void aStreamSurvivesStallsAndDelaysIntact() throws Exception {
        byte[] sent = new byte[1 << 20];
        Random random = new Random(1);
        random.nextBytes(sent);
        CompletableFuture<byte[]> received = new CompletableFuture<>();
        StreamRelay.spawn("test", () -> received.complete(readToEnd(server)));

        for (int at = 0; at < sent.length; at += 1024) {
            switch (random.nextInt(8)) {
                case 0 -> proxy.stall();
                case 1 -> proxy.delay(Duration.ofNanos(random.nextInt(2_000_000)));
                case 2 -> proxy.heal();
                default -> {}
            }
            client.getOutputStream().write(sent, at, 1024);
        }
        client.shutdownOutput();
        proxy.resume();

        assertThat(received.get()).isEqualTo(sent);
    }

    @Test
    void delaysOverlapInsteadOfAddingUp() throws IOException {
        proxy.delay(Duration.ofHours(1));
        for (int sent = 1; sent <= 3; sent++) {
            send(client, "x");
            awaitHeld(Direction.REQUESTS, sent);
        }
        assertThat(server.getInputStream().available()).isZero();
    }

    @Test
    void aDelayAppliesEachWay() throws IOException {
        proxy.delay(Duration.ofMillis(30));
        long start = System.nanoTime();
        assertCarries(client, server);
        assertCarries(server, client);
        assertThat(Duration.ofNanos(System.nanoTime() - start)).isGreaterThanOrEqualTo(Duration.ofMillis(60));
    }

    @Test
    void aOneWayStallLeavesTheOtherWayOpen() throws IOException {
        proxy.stall(Direction.REPLIES);
        send(server, "late");
        awaitHeld(Direction.REPLIES, 4);
        assertCarries(client, server);
        assertThat(client.getInputStream().available()).isZero();

        proxy.resume();
        assertThat(client.getInputStream().readNBytes(4)).asString(US_ASCII).isEqualTo("late");
    }

    @Test
    void aHeldRequestArrivesAfterItsClientHasGoneAndReconnected() throws IOException {
        proxy.stallOpenConnections(Direction.REQUESTS);
        send(client, "late");
        awaitHeld(Direction.REQUESTS, 4);
        proxy.cutClientSide();
        assertThat(readToEnd(client)).isEmpty();
        try (Socket secondClient = new Socket(LOOPBACK, proxy.port());
                Socket secondServer = listener.accept()) {
            assertCarries(secondClient, secondServer);
        }

        proxy.resume();
        assertThat(readToEnd(server)).asString(US_ASCII).isEqualTo("late");
    }

    @Test
    void aCutAtTheNextReplyDeliversTheRequestOnly() throws IOException {
        proxy.cutAtNextReply();
        assertCarries(client, server);
        send(server, "lost");
        assertThat(readToEnd(client)).isEmpty();
        await().until(() -> proxy.openConnections() == 0);
    }

    @Test
    void refusalLastsUntilHealed() throws IOException {
        proxy.refuse();
        assertThat(readToEnd(client)).isEmpty();
        try (Socket refused = new Socket(LOOPBACK, proxy.port())) {
            assertThat(readToEnd(refused)).isEmpty();
        } catch (SocketException resetWhileConnecting) {
            assertThat(proxy.openConnections()).isZero();
        }

        proxy.heal();
        try (Socket secondClient = new Socket(LOOPBACK, proxy.port());
                Socket secondServer = listener.accept()) {
            assertCarries(secondClient, secondServer);
        }
        assertThat(proxy.totalConnections()).isEqualTo(2);
    }

    private void awaitHeld(Direction direction, int bytes) {
        await().atMost(Duration.ofSeconds(30)).until(() -> proxy.heldBytes(direction) == bytes);
    }

    private static void assertCarries(Socket from, Socket to) throws IOException {
        send(from, "!");
        assertThat(to.getInputStream().read()).isEqualTo('!');
    }

    private static void send(Socket socket, String text) throws IOException {
        socket.getOutputStream().write(text.getBytes(US_ASCII));
    }

    private static byte[] readToEnd(Socket socket) {
        try {
            return socket.getInputStream().readAllBytes();
        } catch (IOException reset) {
            return new byte[0];
        }
    }
}
