<?xml version="1.0"?>
<schema xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance">
    <table name="tea_pot">
        <column xsi:type="int" name="warmth"/>
    </table>
    <table name="tea_warmer">
        <column xsi:type="int" name="warmer_id"/>
    </table>
</schema>
