#region standalone
// This file is the end of an exported character, which adds the class PlatformerFeel. The export keeps
// a block only if the preset has one of the moves that it names.
using System;

#endregion
[Flags]
public enum PlatformerEvents
{
    None = 0,
    Jumped = 1 << 0,
    GrabbedLadder = 1 << 1,
    Sprang = 1 << 2,
    HitCeiling = 1 << 3,
    Landed = 1 << 4,
    #region air_jump
    AirJumped = 1 << 5,
    #endregion
    #region wall_jump
    WallJumped = 1 << 6,
    #endregion
    #region dash
    Dashed = 1 << 7,
    #endregion
    #region drop_through
    Dropped = 1 << 8,
    #endregion
}

public enum PlatformerMotion
{
    Free,
    #region dash
    Dash,
    #endregion
    Climb,
}

// The rules of one tick. They make no engine calls.
public class PlatformerRules
{
    const int TickRate = PlatformerFeel.TickRate;
    public const float Dt = 1f / TickRate;
    // Distances of less than this many tiles count as none.
    const float Skin = 0.001f;
    // No speed passes this many tiles a second.
    const float SpeedLimit = 500f;

    public PlatformerFeel Feel = new PlatformerFeel();

    // Set these before Tick: the other buttons, and what is around the body, in tiles.
    public float StickY, ToLadder, FloorVx, FloorVy;
    public bool OnSpring, CanGrab;
    #region slope_drag
    public float Gradient;
    #endregion
    #region drop_through
    public bool CanDrop;
    #endregion
    #region dash
    public bool DashPressed;
    #endregion
    #region run_button
    public bool SprintHeld;
    #endregion
    #region wall_jump wall_slide
    public float WallLeft = float.PositiveInfinity, WallRight = float.PositiveInfinity;
    #endregion

    // In units a second. Set Vx and Vy to knock the character about. After Tick, move by MoveVx and MoveVy.
    public float Vx, Vy, MoveVx, MoveVy;
    public float Facing = 1f;
    public PlatformerMotion Motion;
    public PlatformerEvents Events;

    // In tiles a second.
    float speedX, speedY;
    float steering;
    bool isOnFloor;
    // The upward speed that a spring alone would give now. No press of jump goes below it.
    float throwSpeed;
    int coyoteLeft, bufferLeft, sustainLeft;
    bool canCut, isInJump = true;
    #region air_jump
    int airJumpsUsed;
    #endregion
    #region platform_momentum
    // Sideways speed kept from a platform. Running never sees it.
    float drift;
    #endregion
    #region dash
    // During a dash, dashLeft has its ticks that are left. Afterwards, those of the cooldown.
    int dashesUsed, dashLeft, dashBufferLeft;
    #endregion
    #region wall_jump
    // Walls are on side -1 or 1, and 0 is none.
    float pushedWall, leftWall;
    int wallCoyoteLeft, lockLeft;
    bool isBarred;
    #endregion

    public float TimeToTop =>
        #region distance_to_apex
        Feel.distanceToApex > 0f ? Feel.distanceToApex / Feel.maxSpeed :
        #endregion
        Feel.timeToApex;
    public float TopSpeed => Limited(
        #region run_button
        Feel.sprintMultiplier *
        #endregion
        Feel.maxSpeed);
    // The seconds for which a held jump keeps its speed.
    public float Sustain => Feel.cutStyle == PlatformerFeel.CutStyle.Sustain ? (float)Ticks(Feel.sustainTime) / TickRate : 0f;
    public float TakeOffSpeed => 2f * Feel.jumpHeight / (TimeToTop + Sustain);
    public float Gravity => TakeOffSpeed / Math.Max(TimeToTop - Sustain, 0.001f);
    bool HasFooting => isOnFloor || Motion == PlatformerMotion.Climb;

    static float Limited(float speed) => Math.Max(-SpeedLimit, Math.Min(speed, SpeedLimit));
    static int Ticks(float seconds) => (int)Math.Round(seconds * TickRate, MidpointRounding.AwayFromZero);

    public void Tick(float stick, bool held, bool pressed, bool onFloor)
    {
        float tile = Feel.unitsPerTile;
        if (Vx != (float)(speedX * tile)) speedX = Vx / tile;
        if (Vy != (float)(speedY * tile)) speedY = Vy / tile;
        Events = PlatformerEvents.None;
        isOnFloor = onFloor;
        steering = stick;
        #region wall_jump
        if (lockLeft > 0)
        {
            lockLeft--;
            steering = -leftWall;
        }
        #endregion
        if (steering != 0f) Facing = Math.Sign(steering);

        #region dash
        Dash(stick);
        #endregion
        Climb(pressed || bufferLeft > 0);
        if (Motion == PlatformerMotion.Free) Run();
        TakeOff(held, pressed);
        if (canCut && !held) Cut();
        MoveVx = speedX * tile;
        #region platform_momentum
        // On the tick of take-off, the platform has carried the body already.
        if (!isOnFloor) MoveVx = Limited(speedX + drift) * tile;
        #endregion
        MoveVy = (Motion == PlatformerMotion.Free ? Pull(held) : speedY) * tile;
        Vx = speedX * tile;
        Vy = speedY * tile;
    }

    // Call this after moving, with what the body hit.
    public void Collide(bool onFloor, bool hitCeiling, bool hitWall)
    {
        if (hitWall) Vx = 0f;
        if (onFloor || hitCeiling) Vy = 0f;
        if (onFloor || hitCeiling) sustainLeft = 0;
        if (onFloor) canCut = false;
        #region platform_momentum
        if (onFloor || hitWall) drift = 0f;
        #endregion
        if (onFloor && Motion == PlatformerMotion.Climb) Motion = PlatformerMotion.Free;
        #region dash
        if (Motion == PlatformerMotion.Dash && --dashLeft <= 0)
        {
            EndDash();
            Vx = Limited(Vx * Feel.dashEnd / Feel.unitsPerTile) * Feel.unitsPerTile;
            Vy = Limited(Vy * Feel.dashEnd / Feel.unitsPerTile) * Feel.unitsPerTile;
        }
        #endregion
        if (onFloor || Motion == PlatformerMotion.Climb) Refill();
    }

    // What a floor, a ladder or a spring gives back.
    void Refill()
    {
        #region air_jump
        airJumpsUsed = 0;
        #endregion
        #region wall_jump
        lockLeft = 0;
        #endregion
        #region dash
        if (Motion != PlatformerMotion.Dash) dashesUsed = 0;
        #endregion
    }

    void Run()
    {
        float target = steering * Feel.maxSpeed;
        #region air_speed
        if (Feel.airSpeed > 0f && !isOnFloor) target = steering * Feel.airSpeed;
        #endregion
        #region run_button
        if (SprintHeld) target *= Feel.sprintMultiplier;
        #endregion
        #region slope_drag
        if (isOnFloor) target *= 1f - Feel.slopeDrag * Gradient;
        #endregion
        target = Limited(target);
        #region start_speed
        if (Feel.startSpeed > 0f && steering != 0f)
            speedX = Math.Sign(steering) * Math.Max(Math.Abs(speedX), Math.Min(Feel.startSpeed, Math.Abs(target)));
        #endregion
        float time = steering == 0f ? Feel.decelTime : Feel.accelTime, control = isOnFloor ? 1f : Feel.airControl;
        #region air_accel_time
        if (Feel.airAccelTime > 0f && !isOnFloor && steering != 0f)
        {
            time = Feel.airAccelTime;
            control = 1f;
        }
        #endregion
        #region air_decel_time
        if (Feel.airDecelTime > 0f && !isOnFloor && steering == 0f)
        {
            time = Feel.airDecelTime;
            control = 1f;
        }
        #endregion
        float rate = Feel.maxSpeed / Math.Max(time, 1e-9f);
        if (steering * speedX < 0f) rate *= Feel.turnBoost;
        #region overspeed
        else if (steering != 0f && Math.Abs(speedX) > TopSpeed) rate *= Feel.overspeedDrag;
        #endregion
        float most = rate * control * Dt, gap = target - speedX;
        #region ease_accel
        if (Feel.easeAccel && steering != 0f && most > 0f) most = Math.Max(most * Math.Abs(gap) / Feel.maxSpeed, 0.001f);
        #endregion
        #region ease_decel
        if (Feel.easeDecel && steering == 0f && most > 0f) most = Math.Max(most * Math.Abs(gap) / Feel.maxSpeed, 0.001f);
        #endregion
        speedX = Math.Abs(gap) <= most ? target : speedX + most * Math.Sign(gap);
    }

    // A press and a floor each stay good for a few ticks. A jump spends both.
    void TakeOff(bool held, bool pressed)
    {
        bool hasPress = pressed || bufferLeft > 0, hasFloor = HasFooting || coyoteLeft > 0;
        #region jump_repeats
        hasPress |= Feel.jumpRepeats && held && hasFloor;
        #endregion
        bufferLeft = pressed ? Ticks(Feel.bufferTime) : Math.Max(bufferLeft - 1, 0);
        coyoteLeft = HasFooting ? Ticks(Feel.coyoteTime) : Math.Max(coyoteLeft - 1, 0);
        throwSpeed = Math.Max(Math.Min(throwSpeed, speedY), 0f);
        #region wall_jump
        float wall = WallToJumpFrom();
        #endregion
        if (OnSpring && isOnFloor)
        {
            throwSpeed = LaunchSpeed(Feel.springHeight, 0f);
            Launch(throwSpeed);
            Refill();
            Events |= PlatformerEvents.Sprang;
        }
        #region ladder_jump
        else if (Motion == PlatformerMotion.Climb && Feel.ladderJump == 0f) return;
        #endregion
        #region drop_through
        else if (hasPress && Feel.dropThrough && StickY < 0f && CanDrop && isOnFloor)
        {
            #region dash
            EndDash();
            #endregion
            bufferLeft = coyoteLeft = 0;
            Events |= PlatformerEvents.Dropped;
        }
        #endregion
        else if (hasPress && hasFloor)
        {
            float height = Feel.jumpHeight;
            #region running_jump
            height += Feel.speedJumpBonus * Math.Min(Math.Abs(speedX) / TopSpeed, 1f);
            speedX = Limited(speedX + Feel.jumpBoost * steering);
            #endregion
            #region ladder_jump
            if (Motion == PlatformerMotion.Climb) height *= Feel.ladderJump;
            #endregion
            Jump(height);
            #region platform_momentum
            drift = Limited(FloorVx * Feel.platformMomentum);
            speedY = Limited(speedY + Math.Max(FloorVy * Feel.platformMomentum, 0f));
            #endregion
        }
        #region wall_jump
        else if (hasPress && wall != 0f)
        {
            Jump(Feel.wallJumpHeight);
            speedX = -wall * Feel.wallJumpSpeed;
            #region platform_momentum
            drift = 0f;
            #endregion
            leftWall = wall;
            lockLeft = Ticks(Feel.wallJumpLock);
            isBarred = true;
            Events |= PlatformerEvents.WallJumped;
        }
        #endregion
        #region air_jump
        // An air jump that is slower than a spring's throw would add nothing, so it is kept for later.
        else if (pressed && airJumpsUsed < Feel.airJumps && JumpSpeed(Feel.jumpHeight * Feel.airJumpScale) > throwSpeed)
        {
            airJumpsUsed++;
            Jump(Feel.jumpHeight * Feel.airJumpScale);
            Events |= PlatformerEvents.AirJumped;
        }
        #endregion
    }

    void Jump(float height)
    {
        Launch(Math.Max(JumpSpeed(height), throwSpeed));
        canCut = isInJump = true;
        if (JumpSpeed(height) >= throwSpeed) sustainLeft = Ticks(Sustain);
        Events |= PlatformerEvents.Jumped;
    }

    float JumpSpeed(float height) => LaunchSpeed(height, Sustain);

    // The speed that rises `height`, if gravity starts after `delay` seconds.
    float LaunchSpeed(float height, float delay)
    {
        if (height == Feel.jumpHeight && delay == Sustain) return TakeOffSpeed;
        float delayed = Gravity * delay;
        return Limited((float)Math.Sqrt(delayed * delayed + 2f * Gravity * height) - delayed);
    }

    void Launch(float speed)
    {
        #region dash
        EndDash();
        #endregion
        ChangeMotion(PlatformerMotion.Free);
        speedY = speed;
        bufferLeft = coyoteLeft = 0;
        #region wall_jump
        wallCoyoteLeft = 0;
        #endregion
    }

    // Nothing is left of an earlier jump.
    void ChangeMotion(PlatformerMotion next)
    {
        Motion = next;
        if (next != PlatformerMotion.Free) throwSpeed = 0f;
        canCut = isInJump = false;
        sustainLeft = 0;
        #region wall_jump
        lockLeft = 0;
        #endregion
        #region platform_momentum
        if (next != PlatformerMotion.Free) drift = 0f;
        #endregion
    }

    // Letting go of jump cuts it short, once.
    void Cut()
    {
        #region min_sustain_time
        if (sustainLeft > 0 && Ticks(Sustain) - sustainLeft < Ticks(Feel.minSustainTime)) return;
        #endregion
        canCut = false;
        sustainLeft = 0;
        if (speedY <= 0f) return;
        #region cut_repeats
        canCut = Feel.cutRepeats;
        #endregion
        if (Feel.cutStyle == PlatformerFeel.CutStyle.Multiply) speedY = Math.Min(speedY, speedY * Feel.jumpCut);
        if (Feel.cutStyle == PlatformerFeel.CutStyle.Clamp) speedY = Math.Min(speedY, TakeOffSpeed * Feel.jumpCut);
        if (Feel.cutStyle == PlatformerFeel.CutStyle.Subtract) speedY -= TakeOffSpeed * Feel.jumpCut;
        #region sustain_cut
        if (Feel.cutStyle == PlatformerFeel.CutStyle.Sustain && Feel.sustainCut < 1f)
            speedY = Math.Min(speedY, TakeOffSpeed * Feel.sustainCut);
        #endregion
        speedY = Math.Max(speedY, throwSpeed);
    }

    // Applies gravity, and returns the vertical speed to move by.
    float Pull(bool held)
    {
        float before = speedY, fallWeight = Feel.fallMultiplier, fastest = Feel.maxFallSpeed;
        #region take_off_gravity
        bool isTakingOff = (Events & PlatformerEvents.Jumped) != 0 || (isOnFloor && before == 0f);
        if (!Feel.takeOffGravity && isTakingOff) return before;
        #endregion
        #region fast_fall
        if (StickY < 0f && !IsSliding())
        {
            fallWeight *= Feel.fastFall;
            fastest *= Feel.fastFall;
        }
        #endregion
        #region wall_slide
        if (IsSliding() && Feel.wallSlideSpeed > 0f) fastest = Math.Min(fastest, Feel.wallSlideSpeed);
        #endregion

        float weight = 1f;
        bool isNearTop = Math.Abs(before) < Feel.apexThreshold * TakeOffSpeed;
        if (sustainLeft > 0)
        {
            sustainLeft--;
            weight = 0f;
        }
        else if (held && isNearTop && (before >= 0f || Feel.apexOnFall)) weight = Feel.apexMultiplier;
        else if (before < 0f) weight = fallWeight;
        else if (before > 0f && isInJump && !held && Feel.cutStyle == PlatformerFeel.CutStyle.Gravity) weight = Feel.cutGravity;
        #region wall_slide_gravity
        if (IsSliding() && before < 0f) weight *= Feel.wallSlideGravity;
        #endregion
        speedY = before - Gravity * weight * Dt;
        if (throwSpeed > 0f)
        {
            throwSpeed -= Gravity * Dt;
            speedY = Math.Max(speedY, throwSpeed);
        }
        speedY = Math.Max(speedY, -Limited(fastest));
        if (Feel.integrator == PlatformerFeel.Integrator.Euler) return speedY;
        // Moving by the mean of before and after keeps the height the same at any tick rate.
        return (before + speedY) * 0.5f;
    }
    #region wall_slide fast_fall

    bool IsSliding()
    {
        #region wall_slide
        float wall = steering > 0f ? WallRight : WallLeft;
        bool slides = Feel.wallSlideSpeed > 0f;
        #region wall_slide_gravity
        slides |= Feel.wallSlideGravity != 1f;
        #endregion
        if (slides && !isOnFloor && steering != 0f && wall <= 0f) return true;
        #endregion
        return false;
    }
    #endregion

    void Climb(bool hasJumpPress)
    {
        bool pointsAway = Math.Abs(ToLadder) > Skin && steering * ToLadder < 0f;
        bool grabs = CanGrab && StickY != 0f && Motion == PlatformerMotion.Free && speedY <= Feel.climbSpeed;
        if (grabs && !pointsAway && (StickY > 0f || !hasJumpPress))
        {
            ChangeMotion(PlatformerMotion.Climb);
            isOnFloor = false;
            FloorVx = FloorVy = 0f;
            Events |= PlatformerEvents.GrabbedLadder;
        }
        if (Motion != PlatformerMotion.Climb) return;
        speedX = 0f;
        speedY = StickY * Feel.climbSpeed;
        if (StickY == 0f && steering != 0f && !hasJumpPress) Motion = PlatformerMotion.Free;
    }
    #region dash

    void Dash(float stick)
    {
        bool isReady = dashesUsed < Feel.dashes && dashLeft <= 0, hasPress = DashPressed || dashBufferLeft > 0;
        dashBufferLeft = DashPressed ? Ticks(Feel.bufferTime) : Math.Max(dashBufferLeft - 1, 0);
        if (Motion != PlatformerMotion.Dash) dashLeft = Math.Max(dashLeft - 1, 0);
        if (!hasPress || !isReady) return;

        ChangeMotion(PlatformerMotion.Dash);
        dashLeft = Math.Max(Ticks(Feel.dashTime), 1);
        dashBufferLeft = 0;
        dashesUsed++;
        int up = Feel.dashAim == PlatformerFeel.DashAim.Eight ? Math.Sign(StickY) : 0;
        float share = stick != 0f && up != 0 ? (float)Math.Sqrt(0.5) : 1f;
        float speed = Limited(share * Feel.dashDistance / (dashLeft * Dt));
        speedX = speed * (stick != 0f || up != 0 ? Math.Sign(stick) : Facing);
        speedY = speed * up;
        if (speedY > 0f)
        {
            isOnFloor = false;
            coyoteLeft = 0;
        }
        Events |= PlatformerEvents.Dashed;
    }

    void EndDash()
    {
        if (Motion != PlatformerMotion.Dash) return;
        Motion = PlatformerMotion.Free;
        dashLeft = Ticks(Feel.dashCooldown);
    }
    #endregion
    #region wall_jump

    // The side of a wall that is in reach, or that was pushed towards a moment ago.
    float WallToJumpFrom()
    {
        // After a wall jump, that side does not count while the body still moves away from it.
        isBarred = isBarred && !HasFooting && speedX * leftWall < 0f;
        if (HasFooting || Feel.wallJumpHeight <= 0f)
        {
            wallCoyoteLeft = 0;
            return 0f;
        }
        float left = isBarred && leftWall < 0f ? float.PositiveInfinity : WallLeft;
        float right = isBarred && leftWall > 0f ? float.PositiveInfinity : WallRight;
        float near = 0f, remembered = wallCoyoteLeft > 0 ? pushedWall : 0f;
        if (!float.IsInfinity(Math.Min(left, right)))
            near = Math.Abs(left - right) <= Skin ? Facing : Math.Sign(left - right);
        wallCoyoteLeft = Math.Max(wallCoyoteLeft - 1, 0);
        if (near * steering > 0f)
        {
            pushedWall = near;
            wallCoyoteLeft = Ticks(Feel.wallCoyoteTime);
        }
        return near != 0f ? near : remembered;
    }
    #endregion
}
