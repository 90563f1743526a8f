using System;
using System.Collections.Generic;
using System.Diagnostics;
using System.IO;
using System.Linq;
using System.Net;
using System.Net.Sockets;
using System.Text;
using System.Threading;
using System.Threading.Tasks;

namespace Airglyph.Wire
{
    /// <summary>Finds servers that were started with --lan, so that nobody has to type an address.</summary>
    public static class Discovery
    {
        private const string AnswerStart = "airglyph!1 ";
        private const int ProbeBytes = 64, ProbeEveryMs = 250, PollMicroseconds = 20_000;

        // Each server that answers is one try at the code's 20 check bits.
        private const int MaxServers = 32;

        /// <summary>The target that reaches every computer of the local network.</summary>
        public static IPEndPoint Everyone(int port = TcpTransport.DefaultPort) => new IPEndPoint(IPAddress.Broadcast, port);

        /// <summary>
        /// On a worker, the link (with its pin) to the server that this code was made for, or null if none answers in
        /// time. The code is sent nowhere.
        /// </summary>
        public static Task<JoinLink> FindAsync(string code, IPEndPoint target, int waitMs = 1500, CancellationToken cancellation = default) =>
            Task.Factory.StartNew(() => Find(code, target, waitMs, cancellation), CancellationToken.None, TaskCreationOptions.LongRunning, TaskScheduler.Default);

        /// <summary>Blocks, and gives each address that answers, such as 192.168.1.20:5555, once. With no network there are none.</summary>
        public static IEnumerable<string> Addresses(IPEndPoint target, int waitMs, CancellationToken cancellation = default)
        {
            using var socket = new Socket(target.AddressFamily, SocketType.Dgram, ProtocolType.Udp) { EnableBroadcast = true };
            byte[] probe = Encoding.ASCII.GetBytes("airglyph?1".PadRight(ProbeBytes));
            var seen = new HashSet<string>();
            var waited = new Stopwatch(); // stands still while the caller works, so a slow server hides no other
            for (long probeAt = 0; waited.ElapsedMilliseconds < waitMs && seen.Count < MaxServers && !cancellation.IsCancellationRequested;)
            {
                waited.Start();
                string address = null;
                try
                {
                    if (waited.ElapsedMilliseconds >= probeAt)
                    {
                        probeAt = waited.ElapsedMilliseconds + ProbeEveryMs; // Wi-Fi drops broadcasts
                        socket.SendTo(probe, target);
                    }
                    address = Listen(socket, target);
                }
                catch (SocketException)
                {
                    Thread.Sleep(PollMicroseconds / 1000); // no route yet, a closed port, or an overlong datagram
                }
                if (address != null && seen.Add(address))
                {
                    waited.Stop();
                    yield return address;
                }
            }
        }

        /// <summary>The port that a server's answer names, or null for any other datagram.</summary>
        public static string ReadAnswer(string datagram)
        {
            string port = datagram.StartsWith(AnswerStart, StringComparison.Ordinal) ? datagram.Substring(AnswerStart.Length) : "";
            return TcpTransport.IsPort(port) ? port : null;
        }

        private static string Listen(Socket socket, EndPoint sender)
        {
            if (!socket.Poll(PollMicroseconds, SelectMode.SelectRead))
                return null;
            var datagram = new byte[ProbeBytes];
            string port = ReadAnswer(Encoding.ASCII.GetString(datagram, 0, socket.ReceiveFrom(datagram, ref sender)));
            return port == null ? null : ((IPEndPoint)sender).Address + ":" + port;
        }

        private static JoinLink Find(string code, IPEndPoint target, int waitMs, CancellationToken cancellation)
        {
            foreach (string address in Addresses(target, waitMs, cancellation))
            {
                var transport = new TlsTransport(new JoinLink(address, code));
                try
                {
                    transport.Connect(cancellation).Dispose();
                    return new JoinLink(address, code, transport.Pin);
                }
                catch (Exception error) when (error is IOException or OperationCanceledException)
                {
                    // Another class's server.
                }
            }
            return null;
        }
    }
}
