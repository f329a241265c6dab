<?xml version="1.0"?>
<config>
    <scope id="global">
        <fieldset id="tea_convert_pot">
            <field name="label"><aspect name="to_cup" targetField="name"/><aspect name="to_tray"/></field>
        </fieldset>
    </scope>
</config>
