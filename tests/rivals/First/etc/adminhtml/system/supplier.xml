<?xml version="1.0"?>
<include>
    <group id="supplier" showInDefault="1">
        <label>Supplier</label>
        <field id="name" showInDefault="1">
            <label>Supplier Name</label>
            <config_path>tea/supplier/name</config_path>
        </field>
        <field id="phrase" type="obscure" showInDefault="1">
            <config_path>tea/supplier/phrase</config_path>
        </field>
        <field id="code" showInDefault="1">
            <backend_model>Rival\First\Vault</backend_model>
            <config_path>tea/supplier/code</config_path>
        </field>
    </group>
</include>
