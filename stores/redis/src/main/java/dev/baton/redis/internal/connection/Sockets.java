package dev.baton.redis.internal.connection;

import io.lettuce.core.protocol.CommandHandler;
import io.lettuce.core.resource.NettyCustomizer;
import io.netty.bootstrap.Bootstrap;
import io.netty.channel.Channel;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInboundHandlerAdapter;
import io.netty.channel.nio.AbstractNioChannel;
import io.netty.channel.unix.UnixChannel;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.UnknownHostException;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** Looks after the sockets of one Lettuce client. Any thread may call this class. */
final class Sockets implements NettyCustomizer {
    private final NettyCustomizer applications;
    private final Set<Channel> open = ConcurrentHashMap.newKeySet();
    /** The addresses that their host names have led to. */
    private final Set<InetAddress> resolved = ConcurrentHashMap.newKeySet();
    /** Any other address is left only once. If Lettuce connects to it again, it is using another resolver than the JDK. */
    private final Set<InetAddress> leftOnce = ConcurrentHashMap.newKeySet();

    Sockets(NettyCustomizer applications) {
        this.applications = applications;
    }

    @Override
    public void afterBootstrapInitialized(Bootstrap bootstrap) {
        applications.afterBootstrapInitialized(bootstrap);
    }

    @Override
    public void afterChannelInitialized(Channel channel) {
        applications.afterChannelInitialized(channel);
        open.add(channel);
        channel.closeFuture().addListener(closed -> open.remove(channel));
        // Lettuce would log a broken connection on the I/O thread, where a blocked appender stops all renewals.
        String commands = channel.pipeline().context(CommandHandler.class).name();
        channel.pipeline().addBefore(commands, null, new ChannelInboundHandlerAdapter() {
            @Override
            public void exceptionCaught(ChannelHandlerContext context, Throwable cause) {
                context.close();
            }
        });
    }

    /**
     * Closes each socket whose host name now leads elsewhere. An old primary may go on answering after its name has moved
     * to a new one. This method blocks while it resolves the names.
     */
    void closeIfNameHasMoved() {
        for (Channel channel : open) {
            if (channel.remoteAddress() instanceof InetSocketAddress server && !server.isUnresolved()) {
                try {
                    if (List.of(InetAddress.getAllByName(server.getHostString()))
                            .contains(server.getAddress())) {
                        resolved.add(server.getAddress());
                    } else if (resolved.contains(server.getAddress()) || leftOnce.add(server.getAddress())) {
                        channel.close();
                    }
                } catch (UnknownHostException e) {
                    // A name server that is down says nothing about the primary.
                }
            }
        }
    }

    /** Closes the sockets of an I/O thread that has died, and so cannot close them itself. */
    void closeForcibly() {
        for (Channel channel : open) {
            try {
                if (channel.unsafe() instanceof AbstractNioChannel.NioUnsafe nio) {
                    nio.ch().close();
                } else if (channel instanceof UnixChannel unix) {
                    unix.fd().close();
                }
            } catch (IOException e) {
                // The socket is closed all the same.
            }
        }
    }
}
