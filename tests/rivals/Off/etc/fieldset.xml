<?xml version="1.0"?>
<config>
    <scope id="global">
        <fieldset id="tea_convert_pot">
            <field name="warmth"><aspect name="to_cup"/></field>
        </fieldset>
    </scope>
</config>
