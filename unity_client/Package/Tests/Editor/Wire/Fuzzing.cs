using System;
using System.Collections.Generic;
using System.Diagnostics;
using System.Globalization;
using System.IO;
using System.Linq;
using NUnit.Framework;
using static System.FormattableString;

namespace Airglyph.Wire.Tests
{
    /// <summary>
    /// Damaged input gives a result or an <see cref="InvalidDataException"/>, in memory that fits its size. Anything else is a fault.
    /// AIRGLYPH_FUZZ_SECONDS is the processor time for each parser, and AIRGLYPH_FUZZ_SEED gives other cases.
    /// </summary>
    internal static class Fuzzing
    {
        public const string Category = "Fuzzing";

        private const int Batch = 100, SpareBytes = 16 << 20, BytesForEachByte = 1000;

        /// <summary>A failure has one input for each place that threw.</summary>
        public static void Run(string name, int leastCases, Func<Random, byte[]> make, Action<byte[]> read)
        {
            var random = new Random(Setting("AIRGLYPH_FUZZ_SEED"));
            var faults = new Dictionary<string, string>();
            int seconds = Setting("AIRGLYPH_FUZZ_SECONDS");
            (long cases, long refused, long largest) = (0, 0, 0);
            (double start, double spent, double slowest) = (ProcessorSeconds(), 0, 0);
            while (cases < leastCases || spent < seconds)
            {
                for (long end = cases + Batch; cases < end; cases++)
                {
                    byte[] input = make(random);
                    long before = GC.GetAllocatedBytesForCurrentThread();
                    Exception error = Thrown(read, input);
                    long allocated = GC.GetAllocatedBytesForCurrentThread() - before;
                    largest = Math.Max(largest, allocated);
                    if (error is InvalidDataException)
                        refused++;
                    else if (error != null)
                        faults.TryAdd(error.StackTrace, Invariant($"{error}\ncase {cases}: {Convert.ToBase64String(input)}"));
                    if (allocated > SpareBytes + (long)BytesForEachByte * input.Length)
                        faults.TryAdd("memory", Invariant($"{allocated:N0} bytes for case {cases}: {Convert.ToBase64String(input)}"));
                }
                double now = ProcessorSeconds() - start;
                (slowest, spent) = (Math.Max(slowest, now - spent), now);
            }
            Console.WriteLine(Invariant($"{name}: {cases:N0} cases in {spent:0} s, {refused:N0} threw as they may; the slowest {Batch} took {slowest:0.00} s, and the largest {largest:N0} bytes"));
            Assert.That(faults.Count, Is.EqualTo(0), string.Join("\n\n", faults.Values.Take(10)));
        }

        /// <summary>For what must hold of a result. An assertion would end the whole run.</summary>
        public static void Expect(bool holds, string promise)
        {
            if (!holds)
                throw new InvalidOperationException("expected " + promise);
        }

        private static SystemException Thrown(Action<byte[]> read, byte[] input)
        {
            try
            {
                read(input);
                return null;
            }
            catch (SystemException error) when (error is not OutOfMemoryException)
            {
                return error;
            }
        }

        private static int Setting(string name) => int.Parse(Environment.GetEnvironmentVariable(name) ?? "0", CultureInfo.InvariantCulture);

        private static double ProcessorSeconds()
        {
            using var process = Process.GetCurrentProcess();
            return process.TotalProcessorTime.TotalSeconds;
        }
    }
}
