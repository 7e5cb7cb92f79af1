// Replays input.txt through the exported rules.
using System;
using System.Globalization;
using System.IO;
using System.Reflection;

static class Harness
{
    static readonly PlatformerEvents[] Events =
    {
        PlatformerEvents.Jumped, PlatformerEvents.AirJumped, PlatformerEvents.WallJumped, PlatformerEvents.Dashed,
        PlatformerEvents.Dropped, PlatformerEvents.GrabbedLadder, PlatformerEvents.Sprang,
    };

    static void Main()
    {
        CultureInfo.CurrentCulture = CultureInfo.InvariantCulture;
        PlatformerRules rules = null;
        foreach (string line in File.ReadLines("input.txt"))
        {
            string[] words = line.Split(' ');
            if (words[0] == "new") rules = new PlatformerRules();
            else if (words[0] == "set") Set(rules.Feel, words[1], words[2]);
            else Tick(rules, Array.ConvertAll(words, float.Parse));
        }
    }

    static void Set(PlatformerFeel feel, string key, string value)
    {
        FieldInfo field = typeof(PlatformerFeel).GetField(key, BindingFlags.IgnoreCase | BindingFlags.Public | BindingFlags.Instance);
        if (field == null) return;
        Type type = field.FieldType;
        if (type.IsEnum) field.SetValue(feel, Enum.Parse(type, value, true));
        else field.SetValue(feel, type == typeof(bool) ? bool.Parse(value) : Convert.ChangeType(float.Parse(value), type));
    }

    static void Tick(PlatformerRules rules, float[] told)
    {
        rules.DashPressed = told[2] == 1f;
        rules.SprintHeld = told[3] == 1f;
        rules.OnSpring = told[5] == 1f;
        rules.CanDrop = told[6] == 1f;
        rules.CanGrab = told[7] == 1f;
        rules.StickY = told[13];
        rules.ToLadder = told[14];
        rules.WallLeft = told[15] < 0f ? float.PositiveInfinity : told[15];
        rules.WallRight = told[16] < 0f ? float.PositiveInfinity : told[16];
        rules.Gradient = told[17];
        if (told[4] == 1f)
        {
            rules.FloorVx = told[18];
            rules.FloorVy = told[19];
        }
        rules.Tick(told[12], told[0] == 1f, told[1] == 1f, told[4] == 1f);
        int bits = 0;
        for (int bit = 0; bit < Events.Length; bit++)
            if ((rules.Events & Events[bit]) != 0) bits |= 1 << bit;
        Console.WriteLine($"out {rules.MoveVx} {rules.MoveVy} {bits}");
        if (told[11] == 1f && rules.Motion == PlatformerMotion.Climb) rules.Motion = PlatformerMotion.Free;
        rules.Collide(told[8] == 1f, told[9] == 1f, told[10] == 1f);
    }
}
