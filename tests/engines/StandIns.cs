// Stand-ins for the parts of Unity that the export uses. None of it is Unity's own.
//
// They follow Unity's manual: a cast gives one hit for each collider, outlines have no inside, a
// transform reaches the physics only when it is synced, and MovePosition waits for the physics step.
// The shapes have exact edges, where Unity's rounds them by its contact offset.
using System;
using System.Collections.Generic;
using System.Linq;

namespace UnityEngine
{
    public struct Vector2
    {
        public float x, y;
        public Vector2(float x, float y) { this.x = x; this.y = y; }
        public static Vector2 zero => new Vector2(0, 0);
        public static Vector2 one => new Vector2(1, 1);
        public static Vector2 up => new Vector2(0, 1);
        public static Vector2 down => new Vector2(0, -1);
        public static Vector2 left => new Vector2(-1, 0);
        public static Vector2 right => new Vector2(1, 0);
        public static float Dot(Vector2 a, Vector2 b) => a.x * b.x + a.y * b.y;
        public static Vector2 Scale(Vector2 a, Vector2 b) => new Vector2(a.x * b.x, a.y * b.y);
        public static Vector2 operator +(Vector2 a, Vector2 b) => new Vector2(a.x + b.x, a.y + b.y);
        public static Vector2 operator -(Vector2 a, Vector2 b) => a + -b;
        public static Vector2 operator -(Vector2 a) => a * -1f;
        public static Vector2 operator *(Vector2 a, float times) => new Vector2(a.x * times, a.y * times);
        public static bool operator ==(Vector2 a, Vector2 b) => Dot(a - b, a - b) < 1e-10f;
        public static bool operator !=(Vector2 a, Vector2 b) => !(a == b);
        public override bool Equals(object other) => other is Vector2 && this == (Vector2)other;
        public override int GetHashCode() => 0;
    }

    public struct LayerMask
    {
        int value;
        public static implicit operator int(LayerMask mask) => mask.value;
        public static implicit operator LayerMask(int value) => new LayerMask { value = value };
    }

    public class RequireComponent : Attribute { public RequireComponent(Type first, Type second) { } }
    public class HeaderAttribute : Attribute { public HeaderAttribute(string text) { } }
    public class TooltipAttribute : Attribute { public TooltipAttribute(string text) { } }
    public class RangeAttribute : Attribute { public RangeAttribute(float least, float most) { } }
    public class DefaultExecutionOrder : Attribute { public DefaultExecutionOrder(int order) { } }
    public static class Time { public static float fixedDeltaTime = 1f / 60; public static int frameCount; }
    public struct Vector3Int { public int x, y; public Vector3Int(int x, int y, int z) { this.x = x; this.y = y; } }

    public static class Debug
    {
        public static void Log(object message) => Console.WriteLine(message);
        public static void LogWarning(object message) => Console.Error.WriteLine("ERROR " + message);
    }

    public class Transform
    {
        public Vector2 lossyScale = Vector2.one, shown;
        // Whether a script has moved it since the physics last heard.
        public bool isMoved;
        public Vector2 position { get { return shown; } set { shown = value; isMoved = true; } }
    }

    public class GameObject { public int layer; public List<object> components = new List<object>(); }

    public class Component
    {
        public GameObject gameObject = new GameObject();
        public Transform transform = new Transform();
        public T GetComponent<T>() => gameObject.components.OfType<T>().FirstOrDefault();
    }

    public class MonoBehaviour : Component { public bool enabled = true; }
    public enum RigidbodyType2D { Dynamic, Kinematic, Static }
    public enum RigidbodyInterpolation2D { None, Interpolate }

    public class Rigidbody2D : Component
    {
        public RigidbodyType2D bodyType;
        public RigidbodyInterpolation2D interpolation;
        public bool useFullKinematicContacts;
        public Vector2 position, velocity;
        Vector2 before;
        Vector2? target;
        public void MovePosition(Vector2 place) => target = place;
        public Vector2 GetPointVelocity(Vector2 point) => velocity;

        public void Simulate()
        {
            Physics2D.SyncTransforms();
            before = position;
            position = target ?? position;
            target = null;
        }

        // Places the transform for a frame that is a share of the way to the next physics step.
        public void Show(float share)
        {
            bool isSmooth = interpolation == RigidbodyInterpolation2D.Interpolate;
            if (!transform.isMoved) transform.shown = isSmooth ? before + (position - before) * share : position;
        }
    }

    public struct Bounds { public Vector2 center; }
    public struct ColliderDistance2D { public Vector2 normal; public float distance; }
    public struct ContactFilter2D { public bool useLayerMask, useTriggers; public LayerMask layerMask; }

    public struct RaycastHit2D
    {
        public Collider2D collider;
        public Vector2 normal, point;
        public float distance;
        public Rigidbody2D rigidbody => collider.attachedRigidbody;
    }

    public class Collider2D : Component
    {
        public bool usedByEffector, isTrigger;
        public Rigidbody2D attachedRigidbody;
        public Bounds bounds;
        // Each is convex and anticlockwise, or a lone edge. They count from its body's position if it has one.
        public List<Vector2[]> shapes = new List<Vector2[]>();
        public Vector2 Origin => attachedRigidbody?.position ?? Vector2.zero;
        public ColliderDistance2D Distance(Collider2D other) => throw new Exception("The body is in a wall.");
    }

    public class BoxCollider2D : Collider2D { public Vector2 offset, size; }

    public static class Physics2D
    {
        public static float defaultContactOffset = 0f;
        public static readonly List<Collider2D> colliders = new List<Collider2D>();

        public static void SyncTransforms()
        {
            foreach (var body in colliders.Select(collider => collider.attachedRigidbody))
            {
                if (body == null || !body.transform.isMoved) continue;
                body.position = body.transform.position;
                body.transform.isMoved = false;
            }
        }

        public static int OverlapBox(Vector2 middle, Vector2 size, float angle, ContactFilter2D filter, Collider2D[] results) =>
            Fill(results, Hits(middle, size, Vector2.up, filter, 0f).Select(hit => hit.collider));

        public static int Raycast(Vector2 from, Vector2 direction, ContactFilter2D filter, RaycastHit2D[] results, float distance) =>
            Fill(results, Hits(from, Vector2.zero, direction, filter, distance));

        public static int BoxCast(Vector2 from, Vector2 size, float angle, Vector2 direction, ContactFilter2D filter, RaycastHit2D[] results, float distance) =>
            Fill(results, Hits(from, size, direction, filter, distance));

        static int Fill<T>(T[] results, IEnumerable<T> found)
        {
            var all = found.Take(results.Length).ToArray();
            all.CopyTo(results, 0);
            return all.Length;
        }

        static IEnumerable<RaycastHit2D> Hits(Vector2 from, Vector2 size, Vector2 direction, ContactFilter2D filter, float distance)
        {
            var hits = new List<RaycastHit2D>();
            foreach (var collider in colliders)
            {
                if ((filter.layerMask & 1 << collider.gameObject.layer) == 0) continue;
                if (collider.isTrigger && !filter.useTriggers) continue;
                float left = Math.Min(from.x, from.x + direction.x * distance) - size.x - collider.Origin.x - 0.01f;
                float right = Math.Max(from.x, from.x + direction.x * distance) + size.x - collider.Origin.x + 0.01f;
                var nearest = new RaycastHit2D { distance = distance };
                foreach (var shape in collider.shapes)
                {
                    if (Array.TrueForAll(shape, at => at.x < left) || Array.TrueForAll(shape, at => at.x > right)) continue;
                    var hit = Sweep(collider, shape, from, size, direction);
                    if (hit.collider != null && hit.distance <= nearest.distance) nearest = hit;
                }
                if (nearest.collider != null) hits.Add(nearest);
            }
            return hits.OrderBy(hit => hit.distance);
        }

        // The box meets the shape when it has come to overlap it along every axis of either.
        static RaycastHit2D Sweep(Collider2D collider, Vector2[] shape, Vector2 from, Vector2 size, Vector2 direction)
        {
            var corners = shape.Select(corner => corner + collider.Origin).ToArray();
            var sides = corners.Select((corner, i) => corners[(i + 1) % corners.Length] - corner);
            var normals = sides.Select(side => new Vector2(side.y, -side.x) * (float)(1 / Math.Sqrt(Vector2.Dot(side, side))));
            // A box that starts inside is told so with no distance, and a normal that faces it.
            var hit = new RaycastHit2D { collider = collider, normal = -direction, point = from };
            float leaves = float.PositiveInfinity;
            foreach (var normal in normals.Concat(new[] { Vector2.up, Vector2.down, Vector2.left, Vector2.right }))
            {
                var outermost = corners.OrderBy(corner => -Vector2.Dot(corner - from, normal)).First();
                float reach = (Math.Abs(normal.x) * size.x + Math.Abs(normal.y) * size.y) / 2f;
                float gap = Vector2.Dot(from - outermost, normal) - reach, closing = -Vector2.Dot(direction, normal);
                if (gap >= 0f && closing <= 0f) return new RaycastHit2D();
                if (closing < 0f) leaves = Math.Min(leaves, gap / closing);
                if (closing <= 0f || gap / closing <= hit.distance) continue;
                hit.distance = gap / closing;
                hit.normal = normal;
                hit.point = from + direction * hit.distance - normal * reach;
            }
            // A line enters a lone edge just where it leaves it.
            return hit.distance < leaves || (hit.distance == leaves && leaves > 0f) ? hit : new RaycastHit2D();
        }
    }

    // The words of the line of input.txt that is being played. Those with `!` last for one frame.
    public static class Pressed
    {
        public static string[] words = { };
        public static event Action Changed;
        public static void Set(string[] now) { words = now; Changed?.Invoke(); }
        public static void Age() => words = Array.FindAll(words, word => !word.StartsWith("!"));
        public static bool Has(string word) => words.Contains(word);
        public static float Axis(string less, string more) => (Has(more) ? 1f : 0f) - (Has(less) ? 1f : 0f);
    }

    public static class Input
    {
#if ENABLE_LEGACY_INPUT_MANAGER
        static string Word(string name) => new Dictionary<string, string> { ["Jump"] = "jump", ["Fire1"] = "dash", ["Fire3"] = "sprint" }[name];
        public static bool GetButton(string name) => Pressed.Has(Word(name));
        public static bool GetButtonDown(string name) => Pressed.Has("!" + Word(name));
        public static float GetAxisRaw(string name) => name == "Vertical" ? Pressed.Axis("down", "up") : Pressed.Axis("left", "right");
#endif
    }
}

namespace UnityEngine.Tilemaps
{
    public class Tilemap
    {
        public readonly HashSet<Vector3Int> cells = new HashSet<Vector3Int>();
        public bool HasTile(Vector3Int cell) => cells.Contains(cell);
        public Vector3Int WorldToCell(Vector2 at) => new Vector3Int((int)Math.Floor(at.x), (int)Math.Floor(at.y), 0);
        public Vector2 CellToWorld(Vector3Int cell) => new Vector2(cell.x, cell.y);
    }
}

namespace UnityEngine.Events
{
    public class UnityEvent
    {
        Action listeners;
        public void AddListener(Action listener) => listeners += listener;
        public void Invoke() => listeners?.Invoke();
    }
}

#if ENABLE_INPUT_SYSTEM
namespace UnityEngine.InputSystem
{
    public enum InputActionType { Value, Button }

    // It gives nothing until it is bound and enabled.
    public class InputAction
    {
        public readonly List<string> bindings = new List<string>();
        readonly string word;
        bool isLive;
        public struct CallbackContext { }
        public event Action<CallbackContext> performed;

        public InputAction(string name, InputActionType type)
        {
            word = name.ToLowerInvariant();
            Pressed.Changed += () => { if (WasPressedThisFrame()) performed?.Invoke(new CallbackContext()); };
        }

        public void AddBinding(string path) => bindings.Add(path);
        public InputAction AddCompositeBinding(string composite) => this;
        public InputAction With(string part, string path) { AddBinding(path); return this; }
        public void Enable() => isLive = bindings.Count > 0;
        public void Disable() => isLive = false;
        public bool IsPressed() => isLive && Pressed.Has(word);
        public bool WasPressedThisFrame() => isLive && Pressed.Has("!" + word);
        public Vector2 ReadValue<T>() => new Vector2(Pressed.Axis("left", "right"), Pressed.Axis("down", "up")) * (isLive ? 1f : 0f);
    }
}
#endif
