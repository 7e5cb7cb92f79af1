// Plays input.txt through the exported component, in the level that world.txt describes.
//
// The first line of the world is the spawn and the body's size. Each other is a kind and its corners.
// The argument says how tiles become colliders: `apart`, or for each kind as `polygons` or `outlines`.
// Each line of the input is one tick: the actions that are held, then `|` and each platform's place.
// The word `teleport` has another script move the player ten tiles to the right.
using System;
using System.Collections.Generic;
using System.Globalization;
using System.IO;
using System.Linq;
using System.Reflection;
using System.Text.RegularExpressions;
using UnityEngine;
using UnityEngine.Events;
using UnityEngine.Tilemaps;

static class Play
{
    static readonly string[] Layers = { "solid", "ladder", "spring", "smooth" };

    static readonly Rigidbody2D playersBody = new Rigidbody2D();
    static readonly List<string> heard = new List<string>();

    static Vector2[] Points(string text)
    {
        var numbers = text.Split(new[] { ' ' }, StringSplitOptions.RemoveEmptyEntries).Select(float.Parse).ToArray();
        return Enumerable.Range(0, numbers.Length / 2).Select(i => new Vector2(numbers[2 * i], numbers[2 * i + 1])).ToArray();
    }

    static Collider2D Add(string kind, IEnumerable<Vector2[]> shapes)
    {
        var collider = new Collider2D { shapes = shapes.ToList(), isTrigger = kind == "ladder" };
        collider.usedByEffector = kind == "one-way" || kind == "platform";
        collider.gameObject.layer = Math.Max(Array.IndexOf(Layers, kind), 0);
        if (kind == "platform") collider.attachedRigidbody = new Rigidbody2D { bodyType = RigidbodyType2D.Kinematic };
        Physics2D.colliders.Add(collider);
        return collider;
    }

    static void Build(IEnumerable<string> lines, string geometry)
    {
        foreach (var kind in lines.GroupBy(line => line.Split(':')[0], line => Points(line.Split(':')[1])))
        {
            if (geometry == "apart" || kind.Key == "platform" || kind.Key == "smooth")
            {
                foreach (var shape in kind) Add(kind.Key, new[] { shape });
                continue;
            }
            var map = new Tilemap();
            foreach (var shape in kind) map.cells.Add(map.WorldToCell(new Vector2(shape.Average(at => at.x), shape.Average(at => at.y))));
            var collider = Add(kind.Key, geometry == "outlines" ? Outlines(kind) : kind);
            collider.attachedRigidbody = new Rigidbody2D { bodyType = RigidbodyType2D.Static };
            collider.gameObject.components.Add(map);
        }
    }

    // The sides that no two shapes share.
    static IEnumerable<Vector2[]> Outlines(IEnumerable<Vector2[]> shapes)
    {
        var sides = shapes.SelectMany(shape => shape.Select((at, i) => new[] { at, shape[(i + 1) % shape.Length] })).ToList();
        Func<Vector2, Vector2, string> name = (from, to) => $"{from.x} {from.y} {to.x} {to.y}";
        var names = new HashSet<string>(sides.Select(side => name(side[0], side[1])));
        return sides.Where(side => !names.Contains(name(side[1], side[0])));
    }

    static void Send(PlatformerBody player, string message) =>
        player.GetType().GetMethod(message, BindingFlags.NonPublic | BindingFlags.Instance)?.Invoke(player, null);

    static void MovePlatforms(string line)
    {
        var platforms = Physics2D.colliders.Select(collider => collider.attachedRigidbody)
            .Where(body => body != null && body != playersBody && body.bodyType == RigidbodyType2D.Kinematic);
        foreach (var move in platforms.Zip(Points(line.Split('|')[1]), Tuple.Create))
        {
            move.Item1.velocity = (move.Item2 - move.Item1.position) * (1f / UnityEngine.Time.fixedDeltaTime);
            move.Item1.position = move.Item2;
        }
    }

    // The player has a second collider, as one for its attacks would be.
    static PlatformerBody Spawn(Vector2 spawn, Vector2 size)
    {
        playersBody.position = spawn;
        var player = new PlatformerBody { transform = playersBody.transform };
        player.gameObject.components.Add(playersBody);
        player.gameObject.components.Add(new BoxCollider2D { size = size, offset = new Vector2(0, size.y / 2) });
        Add("solid", new[] { Points("0 0.5 1 0.5 1 0.7 0 0.7") }).attachedRigidbody = playersBody;

        foreach (var field in player.GetType().GetFields())
        {
            int layer = Array.IndexOf(Layers, field.Name.Replace("Layers", ""));
            if (layer > 0) field.SetValue(player, (LayerMask)(1 << layer));
            string signal = Regex.Replace(field.Name, "[A-Z]", "_$0").ToLowerInvariant().Replace("on_", "");
            (field.GetValue(player) as UnityEvent)?.AddListener(() => heard.Add(signal));
        }
        Send(player, "Awake");
        Send(player, "OnEnable");
        Send(player, "Start");
        return player;
    }

    // One frame in Unity's order. The old Input Manager hears of keys before any FixedUpdate, and the
    // Input System only after them. Either way `keys` are heard by the next tick.
    static void Frame(PlatformerBody player, string keys, Action ticks)
    {
        Time.frameCount++;
        Action hear = () => { if (keys == null) Pressed.Age(); else Pressed.Set(keys.Split(' ')); };
#if ENABLE_LEGACY_INPUT_MANAGER
        hear();
        ticks();
#else
        if (keys != null) { hear(); Send(player, "Update"); Time.frameCount++; }
        ticks();
        Pressed.Age();
#endif
        Send(player, "Update");
    }

    static void Tick(PlatformerBody player, string line, Vector2 spawn)
    {
        MovePlatforms(line);
        if (line.Contains("teleport")) player.transform.position = playersBody.position + Vector2.right * 10f;
        Send(player, "FixedUpdate");
        Vector2 before = playersBody.position;
        playersBody.Simulate();
        playersBody.Show(0.5f);
        bool isSmooth = player.transform.position == (before + playersBody.position) * 0.5f;
        if (!isSmooth && !line.Contains("teleport")) Debug.LogWarning("A frame between ticks shows no motion.");

        Vector2 at = playersBody.position - spawn;
        Console.WriteLine($"at {at.x} {at.y} {(player.OnFloor ? 1 : 0)} {string.Join(" ", heard)}");
        heard.Clear();
    }

    static void Main(string[] arguments)
    {
        CultureInfo.CurrentCulture = CultureInfo.InvariantCulture;
        UnityEngine.Time.fixedDeltaTime = 1f / int.Parse(arguments[1]);
        string[] world = File.ReadAllLines("world.txt"), input = File.ReadAllLines("input.txt");
        Build(world.Skip(1), arguments[0]);
        MovePlatforms(input[0]);
        Vector2 spawn = Points(world[0])[0];
        var player = Spawn(spawn, Points(world[0])[1]);

        // One more tick lets a trace be written.
        var lines = new Queue<string>(input.Skip(1).Concat(new[] { input.Last() }));
        Func<string, string> held = line => Regex.Replace(line.Split('|')[0], @" !\w+", "");
        for (int turn = 0; lines.Count > 0; turn++)
        {
            // Keys come in the frame of their tick or in a quick one before it, and a slow frame has two ticks.
            string line = lines.Dequeue();
            bool isEarly = turn % 3 == 1;
            bool isSlow = turn % 3 == 2 && lines.Count > 0 && lines.Peek().Split('|')[0] == held(line);
            if (isEarly) Frame(player, line, () => { });
            Frame(player, isEarly ? null : line, () =>
            {
                Tick(player, line, spawn);
                if (isSlow) Tick(player, lines.Dequeue(), spawn);
            });
        }
    }
}
