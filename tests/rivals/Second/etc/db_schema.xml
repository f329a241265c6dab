<?xml version="1.0"?>
<schema xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance">
    <table name="tea_pot">
        <column xsi:type="decimal" name="volume" precision="6" scale="2"/>
        <column xsi:type="text" name="notes" disabled="true"/>
        <column xsi:type="timestamp" name="washed_at"/>
        <constraint xsi:type="unique" referenceId="ONE_LABEL">
            <column name="volume"/>
        </constraint>
        <index referenceId="BY_NOTES" disabled="1"/>
        <index referenceId="BY_VOLUME_AGAIN" indexType="hash">
            <column name="volume"/>
        </index>
    </table>
    <table name="tea_cosy" disabled="true"/>
</schema>
