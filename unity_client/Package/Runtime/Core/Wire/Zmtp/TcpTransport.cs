using System;
using System.Globalization;
using System.IO;
using System.Linq;
using System.Net;
using System.Net.Sockets;
using System.Threading;
using System.Threading.Tasks;

namespace Airglyph.Wire
{
    public sealed class TcpTransport : ITransport
    {
        public const int DefaultPort = 5555;
        private const int TimeoutMs = 3000;

        private readonly string address;

        /// <param name="address">Such as tcp://127.0.0.1:5555. The scheme and the port may be left out.</param>
        public TcpTransport(string address) => this.address = (address ?? "").Trim();

        public Stream Connect(CancellationToken cancellation)
        {
            if (JoinLink.IsMeant(address))
                throw new IOException("that is not a whole join link, as `airglyph serve --lan` prints it");
            string full = address.Contains("://", StringComparison.Ordinal) ? address : "tcp://" + address;
            if (!Uri.TryCreate(full, UriKind.Absolute, out Uri uri) || uri.Scheme != "tcp" || uri.Host.Length == 0)
                throw new IOException($"\"{address}\" is not an address like tcp://127.0.0.1:5555");
            // IPv4 goes first: the server listens there, and Windows takes seconds to give up on localhost's other address.
            foreach (IPAddress host in Resolve(uri.DnsSafeHost, cancellation).OrderBy(ip => ip.AddressFamily != AddressFamily.InterNetwork))
            {
                try
                {
                    return Open(new IPEndPoint(host, uri.Port < 0 ? DefaultPort : uri.Port), cancellation);
                }
                catch (SocketException)
                {
                    // The next address may answer.
                }
            }
            throw new IOException($"no server answers at {address}");
        }

        // TryParse alone passes over NULs at the end.
        internal static bool IsPort(string text) =>
            ushort.TryParse(text, NumberStyles.None, CultureInfo.InvariantCulture, out _) && text[0] != '0' && text.All(char.IsDigit);

        private static IPAddress[] Resolve(string host, CancellationToken cancellation)
        {
            if (IPAddress.TryParse(host, out IPAddress literal))
                return new[] { literal };
            try
            {
                Task<IPAddress[]> lookup = Dns.GetHostAddressesAsync(host);
                Await(lookup, Timeout.Infinite, cancellation);
                return lookup.Result;
            }
            catch (SocketException)
            {
                throw new IOException($"no computer is called {host}");
            }
        }

        private static NetworkStream Open(IPEndPoint server, CancellationToken cancellation)
        {
            var socket = new Socket(server.AddressFamily, SocketType.Stream, ProtocolType.Tcp);
            try
            {
                socket.NoDelay = true;
                Await(socket.ConnectAsync(server), TimeoutMs, cancellation);
                var stream = new NetworkStream(socket, ownsSocket: true);
                socket = null;
                return stream;
            }
            finally
            {
                socket?.Dispose();
            }
        }

        private static void Await(Task task, int timeoutMs, CancellationToken cancellation)
        {
            if (Task.WaitAny(new[] { task }, timeoutMs, cancellation) < 0)
                throw new SocketException((int)SocketError.TimedOut);
            task.GetAwaiter().GetResult();
        }
    }
}
