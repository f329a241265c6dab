<?xml version="1.0"?>
<config>
    <group id="tea">
        <schedule_ahead_for>7</schedule_ahead_for>
    </group>
</config>
